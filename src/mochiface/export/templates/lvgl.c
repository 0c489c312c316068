/* $signature */
#include "$stem.h"

#include <stddef.h>
#include <string.h>

#ifndef LV_ATTRIBUTE_MEM_ALIGN
#define LV_ATTRIBUTE_MEM_ALIGN
#endif
#ifndef LV_ATTRIBUTE_LARGE_CONST
#define LV_ATTRIBUTE_LARGE_CONST
#endif

/* The fields that LVGL reserves differ between its versions, and are left zero. */
#if defined(__GNUC__) && defined(__cplusplus)
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

#define IMAGE(bytes) { \
  .header = { \
    .magic = LV_IMAGE_HEADER_MAGIC, \
    .cf = LV_COLOR_FORMAT_$color_format, \
    .w = MOCHIFACE_WIDTH, \
    .h = MOCHIFACE_HEIGHT, \
    .stride = $stride, \
  }, \
  .data_size = sizeof(bytes), \
  .data = bytes, \
}

$images
$slots

const mochiface_animation_t mochiface_animations[MOCHIFACE_FACES] = {
$animations
};

const mochiface_state_t mochiface_states[] = {
$state_rows
  {NULL, NULL},
};

const mochiface_animation_t *mochiface_find(const char *name) {
  for (const mochiface_state_t *state = mochiface_states; state->name; state++) {
    if (strcmp(name, state->name) == 0) return state->animation;
  }
  for (int face = 0; face < MOCHIFACE_FACES; face++) {
    if (strcmp(name, mochiface_animations[face].name) == 0) return &mochiface_animations[face];
  }
  return NULL;
}

void mochiface_play(lv_obj_t *widget, const mochiface_animation_t *animation) {
  if (!animation) return;
$play
}
