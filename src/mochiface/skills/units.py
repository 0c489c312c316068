"""The units that people ask about, by their spoken names. pint knows their sizes."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from mochiface.packs.wordings import phrase

# Each line has a unit's name, its plural, what pint calls it, and other ways to write it. These
# are the words that are understood. Those that are said are phrases.
_TABLE = {
    "length": """
        nanometer, nanometers, nm, nm
        micrometer, micrometers, um, micron, microns
        millimeter, millimeters, mm, mm
        centimeter, centimeters, cm, cm, cms
        decimeter, decimeters, dm
        meter, meters, m, m
        kilometer, kilometers, km, km, kms, k
        inch, inches, inch
        foot, feet, ft, ft
        yard, yards, yd, yd, yds
        mile, miles, mile, mi
        nautical mile, nautical miles, nautical_mile
        furlong, furlongs, 220 * yd
        fathom, fathoms, 6 * ft
        marathon, marathons, 42195 * m
        light year, light years, light_year, lightyear, lightyears""",
    "area": """
        acre, acres, 4840 * yd ** 2
        hectare, hectares, hectare""",
    "volume": """
        milliliter, milliliters, mL, ml, mls, mil, mils, cc
        centiliter, centiliters, cL, cl
        deciliter, deciliters, dL, dl
        liter, liters, L, l
        teaspoon, teaspoons, teaspoon, tsp, tsps, tea spoon, tea spoons
        tablespoon, tablespoons, tablespoon, tbsp, tbsps, tbs, table spoon, table spoons
        fluid ounce, fluid ounces, fluid_ounce, fl oz, fluid oz, liquid ounce, liquid ounces
        cup, cups, cup
        metric cup, metric cups, 250 * mL
        pint, pints, pint, pt
        quart, quarts, quart, qt
        gallon, gallons, gallon, gal
        imperial fluid ounce, imperial fluid ounces, imperial_fluid_ounce
        imperial pint, imperial pints, imperial_pint
        imperial quart, imperial quarts, imperial_quart
        imperial gallon, imperial gallons, imperial_gallon
        stick, sticks, cup / 2""",
    "weight": """
        microgram, micrograms, ug, mcg
        milligram, milligrams, mg, mg
        gram, grams, g, g, gramme, grammes
        kilogram, kilograms, kg, kg, kgs, kilo, kilos
        tonne, tonnes, tonne, metric ton, metric tons
        ounce, ounces, oz, oz
        troy ounce, troy ounces, troy_ounce
        pound, pounds, lb, lb, lbs
        stone, stone, stone, stones, st
        ton, tons, short_ton, short ton, short tons
        imperial ton, imperial tons, long_ton, long ton, long tons""",
    "temperature": """
        degree Celsius, degrees Celsius, degC, celsius, centigrade, celcius, c
        degree Fahrenheit, degrees Fahrenheit, degF, fahrenheit, farenheit, f
        kelvin, kelvin, K, kelvins""",
    "time": """
        millisecond, milliseconds, ms, ms
        second, seconds, s, sec, secs
        minute, minutes, minute, min, mins
        hour, hours, hour, hr, hrs
        day, days, day
        week, weeks, week
        fortnight, fortnights, fortnight
        month, months, common_year / 12
        year, years, common_year
        leap year, leap years, leap_year
        decade, decades, 10 * common_year
        century, centuries, 100 * common_year""",
    "speed": """
        mile per hour, miles per hour, mph, mph
        kilometer per hour, kilometers per hour, kph, kph, kmh, km per h, kmph
        meter per second, meters per second, m / s, m per s
        foot per second, feet per second, ft / s
        knot, knots, knot""",
    "energy": """
        joule, joules, J
        kilojoule, kilojoules, kJ, kj
        food calorie, food calories, kcal, calorie, calories, kilocalorie, kilocalories, kcal
        watt hour, watt hours, Wh
        kilowatt hour, kilowatt hours, kWh, kwh
        BTU, BTU, Btu, btus""",
    "power": """
        watt, watts, W
        kilowatt, kilowatts, kW, kw
        megawatt, megawatts, MW
        horsepower, horsepower, hp, hp, horse power""",
    "pressure": """
        pascal, pascals, Pa
        hectopascal, hectopascals, hPa, hpa
        kilopascal, kilopascals, kPa, kpa
        millibar, millibars, mbar
        bar, bar, bar, bars
        atmosphere, atmospheres, atm, atm
        PSI, PSI, psi, pounds per square inch""",
    "data": """
        bit, bits, bit
        byte, bytes, byte
        kilobyte, kilobytes, kB, kb
        megabyte, megabytes, MB, mb, megs
        gigabyte, gigabytes, GB, gb, gig, gigs
        terabyte, terabytes, TB, tb
        megabit, megabits, Mbit
        gigabit, gigabits, Gbit
        mebibyte, mebibytes, MiB, mib
        gibibyte, gibibytes, GiB, gib""",
    "angle": """
        degree, degrees, degree, °
        radian, radians, radian""",
    "fuel use": """
        mile per gallon, miles per gallon, mile / gallon, mpg
        mile per imperial gallon, miles per imperial gallon, mile / imperial_gallon, imperial mpg
        kilometer per liter, kilometers per liter, km / L, km per l
        liter per 100 kilometers, liters per 100 kilometers, L / (100 * km), l per 100 km""",
}
# These are of another size in Britain, so an answer says which is meant.
US_UNITS = ("fluid ounce", "cup", "pint", "quart", "gallon", "ton")

# About how many grams a US cup holds. Dry things vary with how they are packed.
GRAMS_IN_A_CUP = {"water": 237, "milk": 244, "cream": 238, "yogurt": 245, "butter": 227}
GRAMS_IN_A_CUP |= {"oil": 218, "olive oil": 216, "vegetable oil": 218, "honey": 339, "salt": 292}
GRAMS_IN_A_CUP |= {"flour": 125, "plain flour": 125, "all purpose flour": 125, "bread flour": 127}
GRAMS_IN_A_CUP |= {"sugar": 200, "white sugar": 200, "granulated sugar": 200, "caster sugar": 200}
GRAMS_IN_A_CUP |= {"brown sugar": 220, "powdered sugar": 120, "icing sugar": 120, "rice": 185}
GRAMS_IN_A_CUP |= {"oats": 85, "rolled oats": 85, "cocoa": 86, "cocoa powder": 86}
GRAMS_IN_A_CUP |= {"peanut butter": 258, "chocolate chips": 170, "maple syrup": 315}


@dataclass(frozen=True)
class Unit:
    """`power` is "square" or "cubic" if the name starts with that."""

    name: str
    kind: str
    formula: str
    power: str = ""

    def said(self, *, is_one: bool = False) -> str:
        name = phrase(f"unit.{self.name.removeprefix(self.power).lstrip()}", is_one=is_one)
        return phrase(f"measure.{self.power}", unit=name) if self.power else name


@cache
def units() -> dict[str, Unit]:
    """By each of their names, in lower case and American spelling."""
    found: dict[str, Unit] = {}
    for kind, lines in _TABLE.items():
        for line in lines.strip().splitlines():
            name, plural, formula, *others = line.strip().split(", ")
            unit = Unit(name, kind, formula)
            found |= dict.fromkeys((name.lower(), plural.lower(), *others), unit)
    for name, unit in list(found.items()):
        if unit.kind == "length":
            for word, kind, power in (("square", "area", 2), ("cubic", "volume", 3)):
                formula = f"({unit.formula}) ** {power}"
                found[f"{word} {name}"] = Unit(f"{word} {unit.name}", kind, formula, word)
        elif unit.kind == "temperature":
            found |= {f"{degrees} {name}": unit for degrees in ("°", "degree", "degrees")}
        elif unit.name in (*US_UNITS, "teaspoon", "tablespoon"):
            found[f"us {name}"] = unit
    return found


def converted(amount: Fraction, source: Unit, target: Unit, ingredient: str = "") -> Fraction:
    """Both units are of one kind, unless an ingredient links a volume to a weight."""
    registry = _registry()
    if source.kind == "temperature":
        return Fraction(registry.Quantity(amount, source.formula).m_as(target.formula))
    quantity, size = amount * registry(source.formula), registry(target.formula)
    if source.kind != target.kind:
        density = GRAMS_IN_A_CUP[ingredient] * registry("g / cup")
        quantity = quantity * density if source.kind == "volume" else quantity / density
    elif quantity.dimensionality != size.dimensionality:
        quantity = 1 / quantity  # Miles per gallon, and liters per 100 kilometers.
    return Fraction(quantity.to_root_units().magnitude) / Fraction(size.to_root_units().magnitude)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
