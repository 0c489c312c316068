"""Integer arithmetic, so that a board's single-precision floats cannot move a pixel.

Lengths and fractions are fixed point: `ONE` is one pixel, or 1.0. Angles are in `TURN`ths of a
circle, clockwise. Time is in milliseconds.
"""

ONE = 256
HALF = 128
TURN = 1024
NEVER = 1 << 60


def fixed(value: float) -> int:
    return round(value * ONE)


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)


def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


def sine(angle: int) -> int:
    """Bhaskara's approximation, from -ONE to ONE. It is exact at every quarter turn."""
    half_turn = angle & 511
    arch = half_turn * (512 - half_turn)
    value = 4 * ONE * arch // (327680 - arch)
    return -value if angle & 512 else value


def cosine(angle: int) -> int:
    return sine(angle + TURN // 4)


def ease(progress: int) -> int:
    """Starts and ends gently. Like the other easings, it maps 0..ONE to 0..ONE."""
    return progress * progress * (3 * ONE - 2 * progress) >> 16


def ease_in(progress: int) -> int:
    return progress * progress >> 8


def ease_out(progress: int) -> int:
    return ONE - ease_in(ONE - progress)
