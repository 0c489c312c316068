import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mochiface.bodies.vector.wirepod import pieces_of, wordless
from mochiface.voice.feelings import LABELS
from tests.bodies.vector.pod import Performance, cleaned


@pytest.mark.parametrize(
    ("delta", "lost"),
    [("Pi is 3.14. Nice.", "Nice"), ("I am an AI for you.", "for you"), ("No mark", "No mark")],
)
def test_the_model_of_wire_pod_loses_what_wire_pod_does(delta, lost):
    assert lost in Performance([delta]).lost


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("Pi is 3.14, or .5 more.", ["Pi is 3 point 14, or point 5 more."]),
        ("Ask Dr. Who of the U.S. Navy!", ["Ask Dr Who of the U S Navy!"]),
        ("Well... maybe… or not...", ["Well, maybe, or not."]),
        ('He said "Stop!" and then, "Why?"', ["He said Stop!", "and then, Why?"]),
        ("It's 'fine.'", ["It's 'fine."]),
        ("Really?! Try example.com", ["Really?", "Try example dot com."]),
        ("I am an AI and proud", ["I am an A I and proud."]),
        ("Tom & Jerry 😀 at 20°C,", ["Tom and Jerry at 20°C."]),
        ("你好。", ["你好."]),
        ("元気\uff1f", ["元気?"]),
        ("Привет, как дела?", ["Привет, как дела?"]),
        ("كيف حالك؟", ["كيف حالك?"]),
        ("{{getImage||front}} {*{newVoiceRequest}*}", ["getImage front newVoiceRequest."]),
        ("... !", []),
    ],
)
def test_a_sentence_is_said_whole(sentence, said):
    performance = Performance(pieces_of(sentence, "neutral"))
    assert (performance.said, performance.lost, performance.animations) == (said, "", [])


AWKWARD = [*"{}|.?!'\"…*#^😀。\xa0\n\u0308", " ", " AI ", " ÄI ", "{{", "||", "}}", "3", "Dr", "é"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=20).map("".join)


@settings(max_examples=300)
@given(st.lists(TEXTS, max_size=3))
@example(["語" * 600, "word " * 500])
@example(["x A*I y A😀I z A\u0308I w"])
def test_no_text_is_lost_or_becomes_a_command(sentences):
    pieces = [piece for sentence in sentences for piece in pieces_of(sentence, "neutral")]
    performance = Performance(pieces)
    assert (performance.lost, performance.animations) == ("", [])
    assert len(performance.said) == len(pieces)
    heard = iter(performance.words)
    letters = [each for each in "".join(map(cleaned, sentences)) if each.isalnum()]
    assert all(letter in heard for letter in letters if letter.isascii() or letter == "語")


@pytest.mark.parametrize("feeling", LABELS)
def test_each_feeling_has_an_animation_of_wire_pods(feeling):
    spoken, acted = Performance(pieces_of("Oh? Yes.", feeling)), Performance(wordless(feeling))
    assert spoken.said == ["Oh?", "Yes."]
    assert len(spoken.animations) == (feeling not in ("neutral", "sleepy"))
    assert (acted.words, acted.lost, len(acted.animations)) == ("", "", 1)
