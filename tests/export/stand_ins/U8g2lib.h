#pragma once
#include <Arduino.h>

enum Rotation { U8G2_R0 };

template <int HEIGHT>
struct Driver : protected Screen {
  explicit Driver(Rotation) {}
  bool begin() { return set_up(HEIGHT); }
  void clearBuffer() { wipe(); }
  void drawXBMP(int x, int y, int w, int h, const uint8_t *rows) { blit(x, y, w, h, rows, false); }
  void sendBuffer() { print(); }
};

using U8G2_SSD1306_128X64_NONAME_F_HW_I2C = Driver<64>;
using U8G2_SSD1306_128X32_UNIVISION_F_HW_I2C = Driver<32>;
