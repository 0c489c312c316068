"""A bus that only counts, and a pin that nobody touches."""

sent_bytes = 0


class I2C:
    def __init__(self, *_, **__):
        pass

    def writeto(self, address, data):
        global sent_bytes
        sent_bytes += 1 + len(data)


class Pin:
    IN = PULL_DOWN = IRQ_RISING = IRQ_FALLING = 0

    def __init__(self, *_):
        pass

    def irq(self, *_):
        pass
