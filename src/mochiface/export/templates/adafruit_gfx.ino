// $signature
// Shows each face for 8 s on an I2C SSD1306. Copy this and $stem.h into a new sketch.
#include <Adafruit_GFX.h>
#include <Adafruit_SSD1306.h>
#include <Wire.h>

#include "$stem.h"

Adafruit_SSD1306 display(128, MOCHIFACE_HEIGHT <= 32 ? 32 : 64, &Wire, -1);
const uint8_t *shown = nullptr;

void setup() {
  display.begin(SSD1306_SWITCHCAPVCC, 0x3C);
}

void loop() {
  uint32_t now_ms = millis();
  const uint8_t *bitmap = mochiface_bitmap_at(now_ms / 8000 % MOCHIFACE_FACES, now_ms % 8000);
  if (bitmap == shown) return;
  shown = bitmap;
  display.clearDisplay();
  display.drawBitmap(0, 0, bitmap, MOCHIFACE_WIDTH, MOCHIFACE_HEIGHT, SSD1306_WHITE);
  display.display();
}
