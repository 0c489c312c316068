"""Who gets the speaker, and which take they play."""
