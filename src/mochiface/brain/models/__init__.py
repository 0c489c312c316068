"""The models that run on this machine: which they are, fetching them, and running them."""
