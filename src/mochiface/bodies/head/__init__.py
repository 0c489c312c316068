"""A head on two hobby servos, on GPIO pins or a PCA9685."""
