/* $signature
 *
 * Faces for LVGL 9, in $color_format. Add $stem.c to the build, then:
 *
 *   lv_obj_t *face = ${widget}_create(lv_screen_active());
 *   mochiface_play(face, &mochiface_animations[0]);
 *   mochiface_play(face, mochiface_find("listening"));
 */
#ifndef MOCHIFACE_LVGL_H
#define MOCHIFACE_LVGL_H

#include <stdint.h>

#ifdef MOCHIFACE_LVGL_INCLUDE
#include MOCHIFACE_LVGL_INCLUDE
#else
#include "lvgl.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define MOCHIFACE_MODE $mode
#define MOCHIFACE_DESCRIPTION $description
#define MOCHIFACE_WIDTH $width
#define MOCHIFACE_HEIGHT $height

enum {
$faces
  MOCHIFACE_FACES
};

$states

/* Each of the frames is an lv_image_dsc_t, and has an equal share of the duration. */
typedef struct {
  const char *name;
  const void *const *frames;
  uint32_t frame_count;
  uint32_t duration_ms;
} mochiface_animation_t;

typedef struct {
  const char *name;
  const mochiface_animation_t *animation;
} mochiface_state_t;

extern const mochiface_animation_t mochiface_animations[MOCHIFACE_FACES];

/* Ends with a row whose name is NULL. */
extern const mochiface_state_t mochiface_states[];

/* The animation of the state of that name, or else the face of that name, or else NULL. */
const mochiface_animation_t *mochiface_find(const char *name);

/* Loops an animation on an $widget. NULL leaves it as it is. */
void mochiface_play(lv_obj_t *widget, const mochiface_animation_t *animation);

#ifdef __cplusplus
}
#endif

#endif
