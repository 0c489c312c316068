from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mochiface.skills.arithmetic import SIGNS, SumError, parse, work_out
from mochiface.skills.rounding import say_number

ANSWERS = {
    "What is 17 times 23?": "391",
    "Hey Mochi, what's twelve divided by five, please?": "2.4",
    "100/7": "about 14.286",
    "what is 0.1 + 0.2": "0.3",
    "1,200 x 12": "14,400",
    "10-3-2": "5",
    "3 minus 10": "minus 7",
    "minus four times minus six": "24",
    "2 plus 3 times 4": "14",
    "2 plus 3, times 4": "20",
    "two plus three then divided by five": "1",
    "10 divided by double 2": "2.5",
    "2(3+4)": "14",
    "[2+3]*4": "20",
    "12/2^2": "3",
    "8/2/2": "2",
    "6 divided by two thirds": "9",
    "2**3**2": "512",
    "two to the tenth": "1024",
    "2 to the power of minus 2": "0.25",
    "2 to the power of 100": "about 1.2677 times 10 to the power of 30",
    "5² + √81": "34",
    "square root of 2": "about 1.4142",
    "cube root of minus 27": "minus 3",
    "the fifth root of 32": "2",
    "3! + 2": "8",
    "what is 2 + 3!": "5",
    "sine of 30": "0.5",
    "log of 1000": "3",
    "what is 15% of 80": "12",
    "80 plus 15 percent": "92",
    "20% off $59.99": "about $47.99",
    "what percent of 80 is 20": "25 percent",
    "18 out of 24 as a percentage": "75 percent",
    "12 is 30% of what": "40",
    "0.75 as a fraction": "3/4",
    "Quick question, what's 7 times 8? I always forget.": "56",
    "half of 35": "17.5",
    "three quarters of two hundred": "150",
    "1/2 + 1/3": "5/6, or about 0.83333",
    "add 3, 4 and 5": "12",
    "take 9 away from 20": "11",
    "the average of 3, 4 and 8": "5",
    "split 120 dollars between 7 people": "about $17.14",
    "the remainder of 17 divided by 5": "2",
    "difference between 12 and 30": "18",
}


def test_sums_as_people_say_them(rig):
    replies = {said: rig.ask(said).text for said in ANSWERS}
    answers = {said: text.split(" is ")[-1].split("makes ")[-1] for said, text in replies.items()}
    assert answers == {said: f"{answer}." for said, answer in ANSWERS.items()}


def test_the_sum_is_said_back_and_the_face_gets_the_answer(rig):
    result = rig.ask("seventeen times twenty-three")
    assert (result.text, result.note) == ("17 times 23 is 391.", "391")


def test_what_cannot_be_worked_out_is_refused_with_its_reason(rig):
    refusals = {
        "7 divided by zero": "divided by zero",
        "1/0": "divided by zero",
        "0^-1": "divided by zero",
        "5 mod 0": "divided by zero",
        "9^9^9^9": "beyond",
        "1.0000001 ^ 99999999999999": "beyond",
        "1000 factorial": "beyond",
        "square root of -4": "no answer",
        "tan 90": "no answer",
        "(" * 30 + "1+1" + ")" * 30: "too long",
        "1+" * 100 + "1": "too long",
        "what's 5 plus": "not understand",
        "what is 1,5 + 2": "not understand",
        "calculate 5 feet plus 3 inches": "not understand",
        "calculate 2 + 3 > 4": "not understand",
        "calculate 5 dollars plus 3 euros": "not understand",
    }
    for said, reason in refusals.items():
        assert reason in rig.ask(said).text, said


def test_a_tool_call_is_never_run_as_code(rig, tmp_path):
    code = f"open('{tmp_path}/made', 'w') and 1 + 1"
    assert rig.call("calculate", expression=code).text == "I did not understand that sum."
    assert not (tmp_path / "made").exists()
    assert "too long" in rig.call("calculate", expression="1+" * 100_000).text
    assert rig.call("calculate", expression="sqrt(16) / (1 + 3)").text == "That makes 1."


def test_numbers_that_are_no_sum_are_left_alone(rig):
    others = ["what is 9/11", "what's 1984", "4/4/2027", "half six", "8 out of 10", "give me a tip"]
    others += ["7-30."]
    assert [rig.understand(said) for said in others] == [None] * len(others)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Which is bigger, 9.11 or 9.9?", "9.9 is larger than 9.11."),
        ("is minus three less than two", "2 is larger than minus 3."),
        ("is a half more than 0.5", "1/2 and 0.5 are equal."),
        ("is 97 prime", "97 is prime."),
        ("is 1 prime", "1 is not prime."),
        ("Is 49 a prime number?", "49 is not prime. It is 7 times 7."),
        (f"is {10**30 + 57} prime", "Those numbers are beyond what I can work out."),
        ("is seven odd or even", "7 is odd."),
        ("count to four", "1, 2, 3, 4."),
        ("count down from three", "3, 2, 1."),
        ("count from 12 down to 10", "12, 11, 10."),
        ("count to a million", "I can count only 100 numbers at a time."),
    ],
)
def test_numbers_are_compared_factored_and_counted(rig, text, answer):
    assert rig.ask(text).text == answer


def test_a_count_down_with_no_start_is_not_counted_up(rig):
    assert rig.understand("count down to 3") != rig.understand("count to 3")


def test_a_missing_sum_is_asked_for(rig):
    assert rig.ask("help me with some math").is_question
    assert rig.ask("six times nine").text == "6 times 9 is 54."


def test_the_last_answer_can_be_worked_on(rig):
    steps = (
        "2 plus 3",
        "times four",
        "now add 10",
        "divide that by 6",
        "minus 1",
        "minus 2 times 3",
    )
    assert [rig.ask(said).note for said in steps] == ["5", "20", "30", "5", "4", "-6"]


def test_tips(rig):
    assert rig.ask("an 18% tip on a 140 dollar bill split four ways").text == (
        "The tip is $25.20, which makes $165.20 in all. That is $41.30 each."
    )
    assert rig.ask("how much should I tip on 62.50").asks == "percent"
    assert rig.ask("twenty").text == "The tip is 12.50, which makes 75 in all."
    assert rig.understand("a 15% tip on 80 minus the 10 dollar voucher") is None


TOKENS = sorted({*SIGNS, "0", "1", "2", "0.5", "1/3", "170", "9" * 30, "0." + "0" * 30 + "1"})


@given(st.lists(st.sampled_from(TOKENS), max_size=9))
def test_any_signs_give_a_number_or_a_reason(tokens):
    try:
        value = work_out(parse(tokens))
    except SumError:
        return
    assert len(say_number(value.number, digits=5)) < 60


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 999)), max_size=8))
def test_multiplying_comes_before_adding(steps):
    terms = [Fraction(7)]
    for sign, number in steps:
        if sign in "+-":
            terms.append(Fraction(number if sign == "+" else -number))
        else:
            terms[-1] *= number if sign == "*" else Fraction(1, number)
    tokens = ["7", *(str(token) for step in steps for token in step)]
    assert work_out(parse(tokens)).number == sum(terms)


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("176.6667", "about 177"),
        ("1609.3441", "about 1609"),
        ("2.54", "2.54"),
        ("-0.000123456", "about minus 0.000123"),
        ("999.99999", "about 1000"),
        ("1e-9", "1 times 10 to the power of minus 9"),
        ("0", "0"),
    ],
)
def test_a_rounded_number_says_that_it_is(value, said):
    assert say_number(Fraction(value), digits=3) == said
