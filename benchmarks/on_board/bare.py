"""The rival: two 30×30 round eyes, filled into a bytearray one page byte at a time.

It is written to be quick. The outline is worked out beforehand, all names are local, it allocates
nothing, and it visits only the pages that a column touches. Prints CPU microseconds a frame.
"""

import math
import time

FRAMES = 10_000


def main():
    screen, blank = bytearray(1024), bytes(1024)
    insets = [round(15 - math.sqrt(225 - (column - 14.5) ** 2)) for column in range(30)]
    started = time.clock()
    for frame in range(FRAMES):
        screen[:] = blank
        y = 11 + frame % 8
        for x in (25, 73):
            for inset in insets:
                top, bottom = y + inset, y + 29 - inset
                for page in range(top >> 3, (bottom >> 3) + 1):
                    bits = 255
                    if page == top >> 3:
                        bits = bits << (top & 7) & 255
                    if page == bottom >> 3:
                        bits &= 255 >> 7 - (bottom & 7)
                    screen[page * 128 + x] |= bits
                x += 1
    print((time.clock() - started) * 1e6 / FRAMES)


main()
