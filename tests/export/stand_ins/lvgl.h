/* The few declarations of LVGL 9 that an export uses. The real library supplies the functions. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define LV_IMAGE_HEADER_MAGIC 0x19
#define LV_ANIM_REPEAT_INFINITE 0xFFFFFFFF
#define LV_ATTRIBUTE_MEM_ALIGN __attribute__((aligned(4)))

enum { LV_COLOR_FORMAT_RAW = 1, LV_COLOR_FORMAT_I1 = 7, LV_COLOR_FORMAT_RGB565 = 18 };

typedef struct {
  uint32_t magic : 8, cf : 8, flags : 16, w : 16, h : 16, stride : 16, reserved_2 : 16;
} lv_image_header_t;

typedef struct {
  lv_image_header_t header;
  uint32_t data_size;
  const uint8_t *data;
  const void *reserved, *reserved_2;
} lv_image_dsc_t;

typedef struct lv_obj lv_obj_t;

#ifdef __cplusplus
extern "C" {
#endif
void lv_animimg_set_src(lv_obj_t *widget, const void *pictures[], size_t count);
void lv_animimg_set_duration(lv_obj_t *widget, uint32_t duration_ms);
void lv_animimg_set_repeat_count(lv_obj_t *widget, uint32_t count);
void lv_animimg_start(lv_obj_t *widget);
void lv_gif_set_src(lv_obj_t *widget, const void *source);
#ifdef __cplusplus
}
#endif
