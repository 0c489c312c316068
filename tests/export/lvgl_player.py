"""Plays a job in real LVGL. It runs in its own process, since a bad descriptor would crash it.

The job is pickled on standard input: a screen size, a widget, a compiled export if there is one,
and for each GIF or name the times to look at. The screen at each time goes to the file named.
"""

import ctypes
import pickle
import struct
import sys
from ctypes import c_char_p, c_void_p
from importlib.util import find_spec
from pathlib import Path

XRGB8888, RENDER_DIRECT, RAW, MAGIC = 0x11, 1, 1, 0x19
TICK_MS = 10


def pointer_from(function, *arguments):
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def main():
    (width, height), widget_kind, library, plays = pickle.load(sys.stdin.buffer)
    lv = ctypes.PyDLL(find_spec("lvgl").origin, ctypes.RTLD_GLOBAL)
    faces = ctypes.PyDLL(library) if library else None
    lv.lv_init()
    display = pointer_from(lv.lv_display_create, width, height)
    screen = ctypes.create_string_buffer(4 * width * height)
    flush = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)(
        lambda *_: lv.lv_display_flush_ready(display)
    )
    lv.lv_display_set_color_format(display, XRGB8888)
    lv.lv_display_set_buffers(display, screen, None, len(screen), RENDER_DIRECT)
    lv.lv_display_set_flush_cb(display, flush)
    create = getattr(lv, f"lv_{widget_kind}_create")
    widget = pointer_from(create, pointer_from(lv.lv_screen_active))

    results, alive, unique = [], [], {}
    for source, times_ms in plays:
        if faces:
            faces.mochiface_play(widget, pointer_from(faces.mochiface_find, source.encode()))
        else:
            address = ctypes.cast(c_char_p(source), c_void_p).value
            fields = struct.pack(
                "BBHHHHHIPPP", MAGIC, RAW, 0, 0, 0, 0, 0, len(source), address, 0, 0
            )
            alive.append(ctypes.create_string_buffer(fields))
            lv.lv_gif_set_src(widget, alive[-1])
        seen, now_ms = [], 0
        for time_ms in times_ms:
            while now_ms < time_ms:
                step_ms = min(TICK_MS - now_ms % TICK_MS, time_ms - now_ms)
                now_ms += step_ms
                lv.lv_tick_inc(step_ms)
                lv.lv_timer_handler()
            lv.lv_refr_now(display)
            seen.append(unique.setdefault(screen.raw, screen.raw))
        results.append(seen)
    Path(sys.argv[1]).write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main()
