"""What the OLED and LCD bodies are made of: luma devices, and the drivers that update them."""
