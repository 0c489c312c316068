import pytest

from mochiface.models.pronunciation import in_english


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It is 15:00.", "It is 15 hundred."),
        ("09:05, 9:00, 00:00, 3:00 PM, 21:46", "9 oh 5, 9 o'clock, midnight, 3 PM, 21:46"),
        ("$3.50, £1 or €1,200.00.", "3 dollars 50, 1 pound or 1,200 euros."),
        ("$2.5 million", "2.5 million dollars"),
        ("1 km at 60mph in -5°F", "1 kilometer at 60 miles per hour in minus 5 degrees Fahrenheit"),
        ("10 - 3 is 7 and 9-2=7", "10 minus 3 is 7 and 9 minus 2=7"),
        ("10-20, 2024-01-02, 555-1234", "10 to 20, January 2nd, 20 24, 5 5 5, 1 2 3 4"),
        ("2^8 > 1/2", "2 to the power of 8 is greater than one half"),
        ("It takes 10 - 15 minutes.", "It takes 10 to 15 minutes."),
        ("$5-$10 or $5-10", "5 dollars to 10 dollars or 5 dollars to 10 dollars"),
        ("9:00-17:00, 9am–5pm", "9 o'clock to 17 hundred, 9am to 5pm"),
        ("Between 1.5-2 kg, 10%-20%", "Between 1.5 and 2 kilograms, 10% to 20%"),
        ("What is 10 - 3?", "What is 10 minus 3?"),
        ("Is it open 9-5?", "Is it open 9 to 5?"),
        ("Tonight it will be –5°C.", "Tonight it will be minus 5 degrees Celsius."),
        ("COVID-19 is a 5-day thing – 3 at best", "COVID-19 is a 5-day thing – 3 at best"),
        ("$3M, $1.2bn, £50k", "3 million dollars, 1.2 billion dollars, 50 thousand pounds"),
        ("$0.99, £0.01, -$4", "99 cents, 1 penny, minus 4 dollars"),
        ("King Henry VIII. World War II.", "King Henry the 8th. World War 2."),
        ("Elizabeth I was in Rocky IV", "Elizabeth the 1st was in Rocky 4"),
        ("Malcolm X, the part I like, Mary I think", "Malcolm X, the part I like, Mary I think"),
        ("In 1777. From 1905-1900.", "In 17 77. From 19 oh 5 to 19 hundred."),
        ("In 1500 years, in 2005, 1777 of them", "In 1500 years, in 2005, 1777 of them"),
        ("the 1980s, the '90s, the 2000s", "the 19 eighties, the nineties, the two thousands"),
        ("Add 1/3 cup, 1 1/2 cups, 2¾", "Add one third cup, 1 and a half cups, 2 and 3 quarters"),
        ("22/7, 10/10, 24/7", "22 over 7, 10 out of 10, 24 7"),
        ("4/4/2027, 25/12/2027", "April 4th, 20 27, December 25th, 20 27"),
        ("2027-03-04 or 3/4/2027", "March 4th, 20 27 or 3, 4, 20 27"),
        (
            "January 1, Jan. 22-23, 3 May 1999",
            "January 1st, January 22nd to 23rd, the 3rd of May 19 99",
        ),
        ("Call 555-0142.", "Call 5 5 5, 0 1 4 2."),
        ("(212) 555-0142, or call 911", "2 1 2, 5 5 5, 0 1 4 2, or call 9 1 1"),
        ("500-1000 g", "500 to 1000 g"),
        ("10x12 feet, 3 x 4 = 12, 2x more", "10 by 12 feet, 3 times 4 = 12, 2 times more"),
        ("It is 00:15, 00:01.", "It is quarter past midnight, 1 minute past midnight."),
        ("Ask Dr. Vale at 5 Elm St. now.", "Ask Doctor Vale at 5 Elm Street now."),
        ("John F. Kennedy, e.g. him", "John F Kennedy, for example him"),
        ("Get IV fluids. Try Plan B. Call us.", "Get IV fluids. Try Plan B. Call us."),
        ("1/2-3/4 cup", "one half to 3 quarters cup"),
        ("at Mount St. Helens", "at Mount Saint Helens"),
        ("I am Mochi.", "I am mowchee."),
        ("Café, π and 猫!", "Café, π and  !"),
        ("Привет, Bo!", ""),
    ],
)
def test_figures_and_signs_are_said_as_a_person_says_them(written, said):
    assert in_english(written) == said


def test_an_english_voice_leaves_another_script_to_the_caption(smallest):
    assert smallest.synthesise("你好。") == b""
    assert smallest.synthesise("42")
