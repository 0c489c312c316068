from datetime import date

import pytest

from mochiface.skills.spoken_days import find_day, read_day, say_day

WEDNESDAY = date(2026, 3, 11)


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("Tomorrow.", "2026-03-12"),
        ("the day after tomorrow", "2026-03-13"),
        ("on Wednesday", "2026-03-11"),
        ("Monday", "2026-03-16"),
        ("next Friday", "2026-03-13"),
        ("next Thursday", "2026-03-19"),
        ("next Wednesday", "2026-03-18"),
        ("Friday next week", "2026-03-20"),
        ("last Wednesday", "2026-03-04"),
        ("the 3rd of May", "2026-05-03"),
        ("May the twenty-second", "2026-05-22"),
        ("Jan. 5", "2027-01-05"),
        ("July 4th, 1776", "1776-07-04"),
        ("first of june twenty thirty", "2030-06-01"),
        ("Friday the 13th", "2026-03-13"),
        ("the 2nd", "2026-04-02"),
        ("February 29", "2028-02-29"),
        ("2026-12-01", "2026-12-01"),
        ("in ten days", "2026-03-21"),
        ("in two weeks' time", "2026-03-25"),
        ("a week from Friday", "2026-03-20"),
        ("three months ago", "2025-12-11"),
        ("two days before Christmas", "2026-12-23"),
        ("New Year's Eve", "2026-12-31"),
        ("Easter", "2026-04-05"),
        ("Easter next year", "2027-03-28"),
        ("Thanksgiving", "2026-11-26"),
        ("February 30", None),
        ("Monday the 3rd of May", None),
        ("3/5", None),
        ("in 1.5 days", None),
        ("in 99999 years", None),
        ("may", None),
        ("", None),
    ],
)
def test_a_day_is_read_whole_or_not_at_all(said, day):
    assert read_day(said, WEDNESDAY) == (day and date.fromisoformat(day))


def test_a_question_about_the_past_looks_back():
    days = [read_day(said, WEDNESDAY, past=True) for said in ("Friday", "May 3", "Christmas")]
    assert days == [date(2026, 3, 6), date(2025, 5, 3), date(2025, 12, 25)]


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("call Ann on the third of May at six", (date(2026, 5, 3), "call Ann at six")),
        ("pay rent on the 1st", (date(2026, 4, 1), "pay rent")),
        ("the day after tomorrow, buy milk", (date(2026, 3, 13), "buy milk")),
        ("on the 30th of February", None),
        ("cancel the second timer", None),
    ],
)
def test_a_day_is_found_in_a_sentence(said, found):
    assert find_day(said, WEDNESDAY) == found


def test_a_day_is_said_with_its_year_only_in_another_year():
    assert say_day(date(2026, 5, 3), WEDNESDAY) == "Sunday, May 3"
    assert say_day(date(2027, 5, 3), WEDNESDAY) == "Monday, May 3, 2027"
