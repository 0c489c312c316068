import pytest

from mochiface.models.pronunciation import in_english


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It is 15:00.", "It is 15 hundred."),
        ("09:05, 9:00, 00:00, 3:00 PM, 21:46", "9 oh 5, 9 o'clock, midnight, 3 PM, 21:46"),
        ("$3.50, £1 or €1,200.00.", "3 dollars 50, 1 pound or 1,200 euros."),
        ("$2.5 million", "2.5 million dollars"),
        ("1 km at 60mph in -5°F", "1 kilometer at 60 miles per hour in -5 degrees Fahrenheit"),
        ("10 - 3 is 7 and 9-2=7", "10 minus 3 is 7 and 9 minus 2=7"),
        ("10-20, 2024-01-02, 555-1234", "10 to 20, 2024-01-02, 555-1234"),
        ("2^8 > 1/2", "2 to the power of 8 is greater than one half"),
        ("I am Mochi.", "I am mowchee."),
        ("Café, π and 猫!", "Café, π and  !"),
        ("Привет, Bo!", ""),
    ],
)
def test_figures_and_signs_are_said_as_a_person_says_them(written, said):
    assert in_english(written) == said


def test_an_english_voice_leaves_another_script_to_the_caption(spoken):
    assert spoken("你好。") == b""
    assert spoken("42")
