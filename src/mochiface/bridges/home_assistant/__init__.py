"""The robot as an ESPHome device, which Home Assistant adopts with no add-on.

Only `link` and `identity` are light. The rest is imported once the link is turned on.
"""
