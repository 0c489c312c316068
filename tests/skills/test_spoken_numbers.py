from fractions import Fraction

import pytest

from mochiface.skills.spoken_numbers import in_figures, read_number, read_ordinal


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("twenty-three", "23"),
        ("A hundred and five.", "105"),
        ("hundred", None),
        ("two and a half", "2.5"),
        ("one-and-a-half", "1.5"),
        ("two and three quarters", "2.75"),
        ("one and a third", "4/3"),
        ("three quarters", "3/4"),
        ("two-thirds", "2/3"),
        ("an eighth", "1/8"),
        ("half", "1/2"),
        ("1½", "3/2"),
        ("1 1/2", "3/2"),
        ("1,200", "1200"),
        ("1,234,567.5", "1234567.5"),
        ("minus four", "-4"),
        ("−4", "-4"),
        (".5", "0.5"),
        ("point five", "0.5"),
        ("nought point oh five", "0.05"),
        ("three point one four", "3.14"),
        ("three point twenty five", "3.25"),
        ("twelve hundred", "1200"),
        ("one thousand, two hundred and six", "1206"),
        ("two hundred and fifty thousand", "250000"),
        ("two million three hundred thousand and six", "2300006"),
        ("2.5 million", "2500000"),
        ("two point five million", "2500000"),
        ("two and a half thousand", "2500"),
        ("5 hundred thousand", "500000"),
        ("half a million", "500000"),
        ("three trillion", "3000000000000"),
        ("two dozen", "24"),
        ("half a dozen", "6"),
        ("zero", "0"),
        ("1,5", None),
        ("1/0", None),
        ("seven thirty", None),
        ("five apples", None),
        ("²", None),
        ("9" * 5000, None),
        ("", None),
    ],
)
def test_a_number_is_read_whole_or_not_at_all(said, value):
    assert read_number(said) == (value and Fraction(value))


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Wake me at seven thirty-five", "wake me at 7 35"),
        ("seven oh five", "7 oh 5"),
        ("a five-minute timer", "a 5-minute timer"),
        ("between one hundred and two hundred", "between 100 and 200"),
        ("between one and ten", "between 1 and 10"),
        ("one, two, seven, ten", "1, 2, 7, 10"),
        ("a twenty second timer", "a 20 second timer"),
        ("cancel the twenty second timer", "cancel the 20 second timer"),
        ("cancel the second timer", "cancel the 2nd timer"),
        ("wait one second", "wait 1 second"),
        ("May twenty-second", "may 22nd"),
        ("the twenty third of May", "the 23rd of may"),
        ("a quarter past six", "a quarter past 6"),
        ("half an hour", "half an hour"),
        ("an hour and a half", "an hour and 1/2"),
        ("someone often phones", "someone often phones"),
        ("what is the point", "what is the point"),
    ],
)
def test_only_the_numbers_of_a_sentence_change(said, written):
    assert in_figures(said) == written
    assert in_figures(written) == written


def test_positions():
    said = ["second", "the twenty-first", "3rd", "the first one", "three"]
    assert [read_ordinal(each) for each in said] == [2, 21, 3, 1, None]
