"""The models that hear, think and speak: on this machine, or on a server."""
