from tests.driving import until
from tests.voice.rig import gate

REASONED = ["A greeting. ", "Best to be brief. ", "</think>", "Hello."]


def said(rig):
    return [each.text for each in rig.brain.answer("Greet me in style")]


def test_a_model_that_has_reasoned_with_no_opening_tag_is_held_back_until_it_stops(start, llm):
    rig = start()
    llm.replies = [REASONED, REASONED, *[["One. ", "Two."]] * 3]
    assert said(rig)[-1] == "Hello."
    assert said(rig) == ["Hello."]
    for _ in range(3):
        assert said(rig) == ["One.", "Two."]
    llm.replies = [["At once. ", never := gate(), "Later."]]
    rig.asking("Greet me in style")
    until(lambda: rig.captions == ["At once."])
    never.set()


def test_reasoning_is_held_the_first_time_if_it_opens_as_such_or_comes_with_its_end(start, llm):
    llm.replies = [
        ["Okay, the user wants a greeting. ", *REASONED],
        ["analysisUser greets. ", "Be brief.", "assistantfinal", "Hello."],
        ["".join(REASONED)],
        ["The user is you. ", "Hello."],
    ]
    assert [said(start()) for _ in range(4)] == [*[["Hello."]] * 3, ["The user is you.", "Hello."]]
