/* A board whose clock moves 20 ms a loop, and whose screen prints the time and a byte a pixel. */
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGMEM __attribute__((section(".rodata.flash")))
#define memcpy_P memcpy

static uint32_t clock_ms;
inline unsigned long millis() { return clock_ms; }

struct Screen {
  uint8_t pixels[64][128];

  bool set_up(int height) { return fprintf(stderr, "%d", height); }
  void wipe() { memset(pixels, 0, sizeof pixels); }
  void blit(int x, int y, int width, int height, const uint8_t *rows, bool high_bit_first) {
    for (int row = 0; row < height; row++) {
      for (int column = 0; column < width; column++) {
        int bit = high_bit_first ? 7 - column % 8 : column % 8;
        if (rows[row * ((width + 7) / 8) + column / 8] >> bit & 1) pixels[y + row][x + column] = 255;
      }
    }
  }
  void print() {
    fwrite(&clock_ms, sizeof clock_ms, 1, stdout);
    fwrite(pixels, sizeof pixels, 1, stdout);
  }
};

void setup();
void loop();

int main(int, char **arguments) {
  setup();
  for (; clock_ms < strtoul(arguments[1], nullptr, 10); clock_ms += 20) loop();
}
