import pytest
from hypothesis import given
from hypothesis import strategies as st

from mochiface.voice.feelings import LABELS, NEUTRAL
from mochiface.voice.generation import Cleaner
from mochiface.voice.markup import plain
from mochiface.voice.sentences import split

CASES = {
    "It is 3.5 metres. Ask Dr. Who.": ["It is 3.5 metres.", "Ask Dr. Who."],
    "J. R. R. Tolkien wrote it, e.g. in Oxford. Yes!": [
        "J. R. R. Tolkien wrote it, e.g. in Oxford.",
        "Yes!",
    ],
    "So am I. It's 1999. Well... maybe.": ["So am I.", "It's 1999.", "Well... maybe."],
    '"Stop!" she said.': ['"Stop!"', "she said."],
    "That is **very** *good*, `really`.": ["That is very good, really."],
    "*wags tail. Twice* Hello! 😍👨‍👩‍👧 ❤️ (sighs) Bye.": ["Hello!", "Bye."],
    "<think>They ask. So I say.\n</think>Four.": ["Four."],
    "Hmm, so</think> Four.": ["Four."],
    "Four. <THINK>Never closed. Ever.": ["Four."],
    "See [the docs](https://example.com/a.b?c=d). Or www.example.com/x_y!": [
        "See the docs.",
        "Or!",
    ],
    "## Steps\n1. Boil it\n- Pour it\n": ["Steps", "Boil it", "Pour it"],
    "Run:\n```sh\nls. -l\n```\nDone.": ["Run:", "Done."],
    "2 * 3 is 6, and 4 < 5 in C#.<br>": ["2 × 3 is 6, and 4 < 5 in C#."],
    "你好。再见。": ["你好。", "再见。"],
    "... *** 🙂": [],
    "12. That is a dozen.": ["12.", "That is a dozen."],
    "1. Boil it\n2. Pour it\n42. Yes.": ["Boil it", "Pour it", "42.", "Yes."],
    "Take a[0] of [1, 2, 3] [4].": ["Take a 0 of 1, 2, 3."],
    "*adjusts glasses* Well. *narrows her eyes*": ["Well."],
    "*so very* good. I *do so* Like it.": ["so very good.", "I do so Like it."],
    "(happy) Hello.": ["Hello."],
    r"It is \(2 \times x\), or $\frac{1}{2}$ of $5.": ["It is 2 × x, or 1/2 of $5."],
    "Bake it for 3~5 minutes at ~180°C~200°C.": [
        "Bake it for 3 to 5 minutes at about 180°C to 200°C."
    ],
    "2**3 is 8, x**2 * y is a*b, and **2** is 1_000.": [
        "2 to the power of 3 is 8, x to the power of 2 × y is a × b, and 2 is 1000."
    ],
    "H<sub>2</sub>O is #1 at 10<sup>3</sup>.": ["H2O is number 1 at 10 to the power of 3."],
    "Press <Enter> in <b>bold</b>. I ❤️ it.": ["Press Enter in bold.", "I love it."],
    "It&#39;s salt &amp; pepper, R&D.": ["It's salt & pepper, R&D."],
    "Try the *rolls* today. A cat *purrs* a lot.": ["Try the rolls today.", "A cat purrs a lot."],
    "*Waves* are wet. Try the *rolls*": ["Waves are wet.", "Try the rolls"],
    "Buy bread (rolls) or *ice cream*.": ["Buy bread (rolls) or ice cream."],
    "Well, *sighs* fine. Bye *waves*": ["Well, fine.", "Bye"],
    "The answer is [B]. [C] is not. It is [4].": ["The answer is B.", "C is not.", "It is 4."],
    "[Paris] is in [France]. Press [1] now.": ["Paris is in France.", "Press 1 now."],
    "It is big [1]. It is old[2]. Hi [happy] you.": ["It is big.", "It is old.", "Hi you."],
    "<|channel>thought\nThey greet. So.\n<channel|>Hello.": ["Hello."],
    "<|channel|>analysis<|message|>A hi. So.<|end|><|start|>assistant<|channel|>final<|message|>"
    "Hello.<|return|>": ["Hello."],
    "\uff08点头\uff09好的。他说「好。」北京\uff08首都\uff09很大。": [
        "好的。",
        "他说「好。」",
        "北京\uff08首都\uff09很大。",
    ],
    "We leave on Jan. 5 at noon. See Fig. 2.": ["We leave on Jan. 5 at noon.", "See Fig. 2."],
    "Tea, etc. and more, etc. No. Ask Jan. Go.": [
        "Tea, etc. and more, etc.",
        "No.",
        "Ask Jan.",
        "Go.",
    ],
    "It is 20°C. Enjoy.": ["It is 20°C.", "Enjoy."],
    "आज धूप है। कल बारिश होगी।": ["आज धूप है।", "कल बारिश होगी।"],
    "كيف حالك؟ أنا بخير.": ["كيف حالك؟", "أنا بخير."],
}


@pytest.fixture(scope="module")
def read(packs):
    def lookup(name):
        return packs.expression_called(name)

    def read(pieces, eager=False, language="en"):
        clean = Cleaner(lookup, language).clean
        return list(filter(None, map(clean, split(pieces, eager, language))))

    return read


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_only_words_are_left_wherever_the_stream_is_cut(read, text, expected):
    for at in range(len(text)):
        assert [sentence.text for sentence in read([text[:at], text[at:]])] == expected


@given(st.lists(st.sampled_from([*CASES, " ", "*", "[", "<", "\n", "`"]) | st.text(max_size=9)))
def test_no_markup_survives_any_mixture(read, pieces):
    sentences = read(pieces)
    assert sentences == read(list("".join(pieces)))
    for sentence in sentences:
        assert sentence.text
        assert not set(sentence.text) & set("*`[]\n😍")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Am 3. Mai, z. B. um ca. 8 Uhr. Gut.", ["Am 3. Mai, z. B. um ca. 8 Uhr.", "Gut."]),
        ("de", "[glücklich] *nickt* Es dauert 3~5 Tage.", ["Es dauert 3–5 Tage."]),
        ("fr", "Mme. Roy arrive. M. Roy aussi !", ["Mme. Roy arrive.", "M. Roy aussi!"]),
        ("el", "Πώς είσαι; Καλά.", ["Πώς είσαι;", "Καλά."]),
    ],
)
def test_the_language_decides_where_a_sentence_ends(read, language, text, expected):
    assert [each.text for each in read([text], language=language)] == expected


def test_a_sentence_is_given_before_the_next_arrives():
    def pieces():
        yield "One. "
        pytest.fail("it waited for more")

    assert next(split(pieces())) == "One."


def test_only_the_first_sentence_is_cut_at_a_clause_and_keeps_its_feeling(read):
    sentences = read(["Oh, I am so sorry, it costs 1,000, or more. Next, in a while, more."], True)
    assert [(each.text, each.feeling) for each in sentences] == [
        ("Oh, I am so sorry,", "sad"),
        ("it costs 1,000, or more.", "sad"),
        ("Next, in a while, more.", NEUTRAL),
    ]


def test_a_long_first_sentence_is_cut_before_a_conjunction_for_the_voice_alone():
    text = "The sky is blue because air scatters light that is blue."
    assert list(split(text, eager=True)) == [text[:15], text[16:]]
    assert list(split(text)) == [text]


@pytest.mark.parametrize("text", ["word " * 500, "x" * 5000])
def test_text_with_no_stops_is_still_cut_and_none_is_lost(text):
    parts = list(split([text]))
    assert max(map(len, parts)) <= 600
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_a_users_own_words_are_all_kept():
    assert plain("*waves* to [you]") == "waves to you"


@pytest.mark.parametrize(
    ("text", "feeling"),
    [
        ("[angry] What a lovely day.", "angry"),
        ("[Sad] Hello!", "sad"),
        ("[ecstatic] Paris.", NEUTRAL),
        ("Paris 😠.", "angry"),
        ("*giggles* Paris.", "laughing"),
        ("I'm sorry, your fish died.", "sad"),
        ("I love you!", "loving"),
        ("I am not happy about it.", "sad"),
        ("Do not worry.", NEUTRAL),
        ("Wow, that is big!", "surprised"),
        ("What is it made of?", "curious"),
        ("The Great Wall is in China.", NEUTRAL),
    ],
)
def test_a_label_decides_the_feeling_and_without_one_the_words_do(read, text, feeling):
    [sentence] = read([text])
    assert sentence.feeling == feeling
    assert "[" not in sentence.text


def test_every_label_that_a_model_is_offered_is_an_expression(packs):
    assert set(LABELS) <= set(packs.library.expressions)
