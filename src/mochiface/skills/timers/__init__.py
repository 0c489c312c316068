"""What the families `timer`, `alarm` and `reminder` share: the file, the ringing and the words."""
