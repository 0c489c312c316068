"""How this board is wired. This file is yours: no export replaces it. Pins are GPIO numbers."""

# The OLED, on I2C. A 0.96-inch one is usually an "ssd1306", and a 1.3-inch one an "sh1106".
DISPLAY = "ssd1306"
DISPLAY_HEIGHT = 64
DISPLAY_ADDRESS = 0x3C
UPSIDE_DOWN = False
CONTRAST = 207
SDA_PIN = 21
SCL_PIN = 22

# A "pad" such as a TTP223 drives its pin high, a "button" joins it to ground, and "bare" is a
# piece of foil on one of the chip's own touch pins. Set the pin to None if there is none.
TOUCH_PIN = 4
TOUCH_KIND = "pad"

# An I2S amplifier such as a MAX98357A: its BCLK, LRC and DIN pins, as in (26, 25, 27).
AMPLIFIER_PINS = None

# Wi-Fi is used only to learn the time. Until then there is no clock, and no quiet hours.
WIFI_NAME = ""
WIFI_PASSWORD = ""
NTP_HOST = "pool.ntp.org"
# Winter time, such as -5 or 5.5. SUMMER_TIME is None, "eu", "us", "au" or "nz".
UTC_OFFSET_HOURS = 0
SUMMER_TIME = None
