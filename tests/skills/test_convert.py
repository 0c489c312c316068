from fractions import Fraction

from mochiface.skills.units import converted, units

ANSWERS = {
    "350 Fahrenheit in Celsius?": "about 177 degrees Celsius",
    "-40°C to °F": "minus 40 degrees Fahrenheit",
    "what's twenty degrees in fahrenheit": "68 degrees Fahrenheit",
    "convert 5 miles to km": "about 8.05 kilometers",
    "12 in to cm": "30.48 centimeters",
    "5 foot 10 in centimetres": "177.8 centimeters",
    "how tall is 6'2\" in cm": "187.96 centimeters",
    "how many miles is a 5k": "about 3.11 miles",
    "300K in C": "26.85 degrees Celsius",
    "180 cm in feet and inches": "about 5 feet 10.9 inches",
    "182.8 cm in feet and inches": "about 6 feet",
    "how many feet are in a mile": "5280 feet",
    "3 kilos is how many pounds": "about 6.61 pounds",
    "how many ounces in a pound": "16 ounces",
    "how many ounces in a cup": "8 fluid ounces",
    "how many tablespoons in a quarter cup": "4 tablespoons",
    "half a cup in ml": "about 118 milliliters",
    "2 litres in pints": "about 4.23 US pints",
    "how many ml in a British pint": "about 568 milliliters",
    "how many grams in two cups of flour": "about 250 grams",
    "100 grams of sugar in cups": "about 0.5 US cups",
    "60 miles an hour in km/h": "about 96.6 kilometers per hour",
    "30 mpg in litres per 100 km": "about 7.84 liters per 100 kilometers",
    "how many square feet in an acre": "43,560 square feet",
    "an hour and a half in minutes": "90 minutes",
    "how many days in a year": "365 days",
    "8 years in days": "about 2920 days",
    "6 feet in metric": "1.8288 meters",
}


def test_units_as_people_say_them(rig):
    answers = {said: rig.ask(said).text.split(" is ")[-1] for said in ANSWERS}
    assert answers == {said: f"{answer}." for said, answer in ANSWERS.items()}


def test_the_face_gets_a_short_answer(rig):
    assert rig.ask("350 F in C").note == "about 177°C"


def test_each_unit_converts_to_its_kind_and_back():
    first = {}
    for unit in set(units().values()):
        other = first.setdefault(unit.kind, unit)
        there = converted(Fraction(7), unit, other)
        assert abs(converted(there, other, unit) - 7) < 1e-9, unit


def test_what_cannot_be_converted_is_said_so(rig):
    assert rig.ask("convert 5 kg to miles").text == (
        "I cannot convert that: kilograms measure weight, and miles measure length."
    )
    for said in ("20 dollars in euros", "how many pounds is €50", "10 pounds to dollars"):
        assert "no exchange rates" in rig.ask(said).text
    assert "no exchange rates" in rig.call("convert", quantity="5 USD", to="EUR").text
    assert "do not know" in rig.call("convert", quantity="5 smoots", to="m").text
    assert "zero" in rig.call("convert", quantity="0 mpg", to="l/100km").text


def test_missing_details_are_asked_for(rig):
    assert rig.ask("convert 10 pounds").asks == "to"
    assert rig.ask("into kilos").text == "10 pounds is about 4.54 kilograms."
    assert rig.ask("convert celsius to fahrenheit").asks == "quantity"
    assert rig.ask("twenty five").text.endswith("77 degrees Fahrenheit.")
    assert rig.ask("how many grams is a cup").asks == "ingredient"
    assert rig.ask("sugar").text == "1 US cup of sugar is about 200 grams."
    rig.ask("how many grams is a cup")
    assert rig.ask("gravel").text == "I do not know how heavy gravel is."


def test_words_that_change_the_meaning_are_not_dropped(rig):
    for said in (
        "how many calories in a cup of rice",
        "how many hours in a work week",
        "how many hours of sleep in a day",
        "twice 5 miles in km",
        "5 miles plus 3 in km",
    ):
        assert getattr(rig.understand(said), "skill", None) != "convert", said
