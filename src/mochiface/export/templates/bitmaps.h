/* $signature
 *
 * 1-bit frames, row by row, each row padded to whole bytes. The leftmost pixel is the high bit, as
 * Adafruit_GFX's drawBitmap wants. Define MOCHIFACE_LSB_FIRST before the #include to make it the
 * low bit, for U8g2's drawXBMP and Adafruit_GFX's drawXBitmap.
 *
 * Each source file that draws from this header gets its own copy of the frames, so use it in one.
 */
#ifndef MOCHIFACE_BITMAPS_H
#define MOCHIFACE_BITMAPS_H

#include <stdint.h>
#include <string.h>

#ifdef ARDUINO
#include <Arduino.h>
#elif defined(__AVR__)
#include <avr/pgmspace.h>
#endif
#ifndef PROGMEM
#define PROGMEM
#endif
#if defined(ARDUINO) || defined(__AVR__)
#define MOCHIFACE_READ memcpy_P
#else
#define MOCHIFACE_READ memcpy
#endif

#define MOCHIFACE_MODE $mode
#define MOCHIFACE_DESCRIPTION $description
#define MOCHIFACE_WIDTH $width
#define MOCHIFACE_HEIGHT $height
#define MOCHIFACE_BITMAP_BYTES $bitmap_bytes
#define MOCHIFACE_BITMAP_COUNT $bitmap_count

enum {
$faces
  MOCHIFACE_FACES
};

$states

typedef struct {
  uint16_t bitmap;
  uint16_t hold_ms;
} mochiface_step_t;

typedef struct {
  uint32_t first_step;
  uint32_t step_count;
  uint32_t duration_ms;
} mochiface_animation_t;

static const char *const mochiface_names[MOCHIFACE_FACES] = {
$names
};

static const mochiface_animation_t mochiface_animations[MOCHIFACE_FACES] PROGMEM = {
$animations
};

static const mochiface_step_t mochiface_steps[] PROGMEM = {
$steps
};

static const uint8_t mochiface_bitmaps[MOCHIFACE_BITMAP_COUNT][MOCHIFACE_BITMAP_BYTES] PROGMEM = {
#ifndef MOCHIFACE_LSB_FIRST
$msb_first
#else
$lsb_first
#endif
};

/* The face of that name, or -1. */
static inline int mochiface_find(const char *name) {
  for (int face = 0; face < MOCHIFACE_FACES; face++) {
    if (strcmp(name, mochiface_names[face]) == 0) return face;
  }
  return -1;
}

/* The bitmap, in PROGMEM, that a looping face shows at a time. An unknown face shows the first. */
static inline const uint8_t *mochiface_bitmap_at(int face, uint32_t elapsed_ms) {
  mochiface_animation_t animation;
  mochiface_step_t step;
  if (face < 0 || face >= MOCHIFACE_FACES) face = 0;
  MOCHIFACE_READ(&animation, &mochiface_animations[face], sizeof animation);
  elapsed_ms %= animation.duration_ms;
  for (uint32_t next = animation.first_step;; next++) {
    MOCHIFACE_READ(&step, &mochiface_steps[next], sizeof step);
    if (elapsed_ms < step.hold_ms) return mochiface_bitmaps[step.bitmap];
    elapsed_ms -= step.hold_ms;
  }
}

#endif
