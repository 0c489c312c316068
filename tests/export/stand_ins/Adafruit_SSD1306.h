#pragma once
#include <Adafruit_GFX.h>
#include <Wire.h>

#define SSD1306_WHITE 1
#define SSD1306_SWITCHCAPVCC 2

struct Adafruit_SSD1306 : Adafruit_GFX {
  uint8_t height;

  Adafruit_SSD1306(uint8_t, uint8_t height, TwoWire *, int8_t) : height(height) {}
  bool begin(uint8_t, uint8_t) { return set_up(height); }
  void clearDisplay() { wipe(); }
  void display() { print(); }
};
