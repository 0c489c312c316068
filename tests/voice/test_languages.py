import tomllib

import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.language import check_language
from mochiface.doctor.setup import Setup
from mochiface.models.catalog import VOICE, find_model
from mochiface.packs.languages import known_languages, language_of_voice, looks_english
from mochiface.runtime.settings import load_settings, save_settings, settings_from
from mochiface.voice.generation import Cleaner
from tests.driving import until
from tests.voice.servers import call

# As version 0.1.0's `save_settings` wrote it.
STORED = 'mode = "cat"\n\n[hearing]\nlanguage = "de"\nlisten = true\n'
GERMAN = {"language": "de"}


def test_a_stored_language_of_hearing_is_the_language_until_another_is_chosen(tmp_path):
    (path := tmp_path / "settings.toml").write_text(STORED)
    settings = load_settings(tmp_path)
    assert (settings.language, settings.hearing.listen, path.read_text()) == ("de", True, STORED)
    assert save_settings(tmp_path, {"name": "Pip"}).language == "de"
    assert save_settings(tmp_path, {"language": None}).language == "en"
    assert tomllib.loads(path.read_text())["hearing"] == {"listen": True}
    assert settings_from({"language": "fr", "hearing": {"language": "de"}}).language == "fr"


def test_a_language_is_taken_as_people_write_it():
    for text in ("de", "DE", "de-AT", "de_DE", " German"):
        assert settings_from({"language": text}).language == "de"
    with pytest.raises(MochifaceError, match="language: Give the code"):
        settings_from({"language": "Deutsch"})


def test_every_default_voice_can_be_fetched_by_its_name(tmp_path):
    for language in known_languages().values():
        if language.voice:
            assert language_of_voice(language.voice) == language.code
            assert find_model(VOICE, language.voice, tmp_path).repository


@pytest.mark.parametrize(("code", "voice"), [("fr", "fr_FR-siwis-medium"), ("ja", "none")])
def test_the_language_chooses_the_voice_over_a_modes_english_one(start, code, voice):
    models = (rig := start({"language": code, "voice.url": None})).brain.models
    rig.runtime.tasks.call(models.configure, rig.runtime.settings, "en_GB-cori-high")
    assert [slot.name for slot in models.slots.values() if slot.kind == VOICE] == [voice]


def test_skills_work_through_tools_and_only_the_models_words_are_spoken(start, llm, wyoming):
    rig = start(GERMAN)
    llm.replies = [call("volume", '{"percent": 30}'), ["Ab 3. Mai 30%. ", "Gut."]]
    answer = rig.ask("Volume 30")
    assert (answer.skill, rig.runtime.settings.volume) == (None, 0.3)
    assert "Always answer in German." in llm.requests[0]["messages"][0]["content"]
    assert wyoming.said == ["Ab 3. Mai 30%.", "Gut."]
    assert set(wyoming.voices) == {"de_DE-thorsten-medium"}


def test_the_model_puts_a_skills_question(start, llm, wyoming):
    rig = start(GERMAN)
    llm.replies = [call("timer"), ["Wie lange?"]]
    assert rig.asking("Stell einen Timer").result(20).reply == "Wie lange?"
    assert llm.requests[1]["messages"][-1]["role"] == "tool"


def test_our_english_is_shown_and_never_spoken(start, llm, wyoming):
    rig = start(GERMAN | {"mode": "glados"})
    llm.replies = [call("volume", '{"percent": 30}'), (500, b""), (500, b"")]
    assert rig.ask("Leiser").reply.startswith("Volume 30 percent.")
    assert rig.ask("Warum?").problem
    rig.runtime.post("activity", state="idle")
    rig.reach("idle")
    rig.runtime.post("picked_up")
    until(lambda: rig.runtime.playback.clip)
    rig.robot.say("Fertig.", wait=True)
    assert wyoming.said == ["Fertig."]


def test_a_users_skill_speaks_its_own_words(start, wyoming):
    def lampe() -> str:
        return "Die Lampe ist an."

    def radio() -> None: ...

    rig = start(GERMAN)
    rig.brain.skills.add(lampe, ["Lampe an"])
    rig.brain.skills.add(radio, ["Radio an"])
    assert (rig.ask("Radio an").skill, rig.ask("Lampe an").skill) == ("radio", "lampe")
    assert wyoming.said == ["Die Lampe ist an."]


def test_a_timer_rings_with_its_label_alone(start, llm, wyoming):
    rig = start(GERMAN)
    llm.replies = [call("timer", '{"seconds": 1, "label": "Nudeln"}'), ["Gut."]]
    rig.ask("Stell einen Timer für die Nudeln")
    until(lambda: len(wyoming.said) > 1, 30)
    assert wyoming.said == ["Gut.", "Nudeln"]


def test_a_small_model_that_strays_into_english_is_only_shown():
    clean = Cleaner(lambda _: None, "de", is_small=True).clean
    texts = ("Was ist das? Es war so warm in Rom.", "The capital of France is Paris.", "Paris.")
    assert [clean(text).is_caption for text in texts] == [False, True, True]


def test_the_lines_of_every_built_in_mode_are_known_for_english(packs):
    for mode in packs.library.modes.values():
        if lines := [text for lines in mode.lines.values() for text in lines]:
            assert looks_english(" ".join(lines)), mode.name
    assert not looks_english("Het is mooi weer. Wie was dat? Ik had het al gezien.")


@pytest.mark.parametrize(
    ("values", "warnings"),
    [
        (GERMAN | {"llm": {"url": "http://localhost:1/v1"}}, []),
        (GERMAN | {"voice": {"model": "en_GB-cori-high"}}, ["not for German", "only English"]),
        ({"language": "ja"}, ["no default voice for Japanese", "only English"]),
        ({"language": "xx"}, ["does not know", "no default voice", "only English"]),
    ],
)
def test_the_doctor_says_what_a_language_cannot_do(tmp_path, values, warnings):
    setup = Setup(home=tmp_path, settings=settings_from(values), bodies=(), root=tmp_path)
    findings = list(check_language(setup))
    assert "not spoken" in findings[-1].text
    for finding, part in zip([each for each in findings if each.fix], warnings, strict=True):
        assert part in finding.text
