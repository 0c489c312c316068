"""The face on an HDMI or DSI screen, through pygame, with or without a desktop."""
