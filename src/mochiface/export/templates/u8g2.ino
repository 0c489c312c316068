// $signature
// Shows each face for 8 s on an I2C SSD1306. Copy this and $stem.h into a new sketch.
#include <U8g2lib.h>

#define MOCHIFACE_LSB_FIRST
#include "$stem.h"

// For another screen, change the class: U8G2_SH1106_128X64_NONAME_F_HW_I2C, for one.
#if MOCHIFACE_HEIGHT <= 32
U8G2_SSD1306_128X32_UNIVISION_F_HW_I2C display(U8G2_R0);
#else
U8G2_SSD1306_128X64_NONAME_F_HW_I2C display(U8G2_R0);
#endif
const uint8_t *shown = nullptr;

void setup() {
  display.begin();
}

void loop() {
  uint32_t now_ms = millis();
  const uint8_t *bitmap = mochiface_bitmap_at(now_ms / 8000 % MOCHIFACE_FACES, now_ms % 8000);
  if (bitmap == shown) return;
  shown = bitmap;
  display.clearBuffer();
  display.drawXBMP(0, 0, MOCHIFACE_WIDTH, MOCHIFACE_HEIGHT, bitmap);
  display.sendBuffer();
}
