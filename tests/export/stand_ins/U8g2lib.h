#pragma once
#include <Arduino.h>

enum Rotation { U8G2_R0 };

struct U8G2_SSD1306_128X64_NONAME_F_HW_I2C : protected Screen {
  explicit U8G2_SSD1306_128X64_NONAME_F_HW_I2C(Rotation) {}
  bool begin() { return true; }
  void clearBuffer() { wipe(); }
  void drawXBMP(int x, int y, int w, int h, const uint8_t *rows) { blit(x, y, w, h, rows, false); }
  void sendBuffer() { print(); }
};
