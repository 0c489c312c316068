#pragma once
#include <Arduino.h>

class Adafruit_GFX : protected Screen {
 public:
  void drawBitmap(int16_t x, int16_t y, const uint8_t rows[], int16_t w, int16_t h, uint16_t) {
    blit(x, y, w, h, rows, true);
  }
};
