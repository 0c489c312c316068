"""What the robot can and cannot do in a language other than English."""

from collections.abc import Iterator

from mochiface.doctor.setup import Setup
from mochiface.findings import Finding, ok, warning
from mochiface.models.settings import NONE
from mochiface.packs.languages import Language, known_languages, language_for, language_of_voice
from mochiface.runtime.settings import Settings

_TOPIC = "language"


def check_language(setup: Setup) -> Iterator[Finding]:
    settings = setup.settings
    if settings.is_english:
        return
    language = language_for(settings.language)
    name = language.name
    if language.code not in known_languages():
        text = f"mochiface does not know {name}, and passes the code on to the models."
        yield warning(_TOPIC, text, "Check the code of language in settings.toml.")
    if settings.hearing.model.endswith(".en"):
        text = f"{settings.hearing.model} hears only English."
        yield warning(_TOPIC, text, "Under [hearing], name a model without .en.")
    elif settings.hearing.model != NONE:
        yield ok(_TOPIC, f"Speech is recognised as {name}.")
    yield from _check_voice(settings, language)
    if settings.llm.url:
        text = f"The model is told to answer in {name}. Skills work if it can call tools."
        yield ok(_TOPIC, text)
    else:
        knows = "" if settings.llm.model else " The default language model knows little else."
        yield warning(
            _TOPIC,
            f"With no model server, the built-in skills understand only English.{knows}",
            f"Set url under [llm] to a server whose model knows {name} and can call tools.",
        )
    yield ok(
        _TOPIC,
        "The robot's own sentences are English, so they are not spoken: a built-in mode's lines "
        "and the reason for a failure are only shown, and a reminder says only your own words.",
    )


def _check_voice(settings: Settings, language: Language) -> Iterator[Finding]:
    voice, name = settings.voice, language.name
    chosen = voice.model or language.voice
    if chosen == NONE:
        return
    if voice.url.startswith("http"):
        yield ok(_TOPIC, f"The voice is the server's, which has to know {name}.")
    elif not chosen:
        fix = "Under [voice], set model to a voice for it, or url to a server that has one."
        yield warning(_TOPIC, f"There is no default voice for {name}.", fix)
    elif language_of_voice(chosen) not in (None, language.code):
        fix = "Under [voice], remove model, or name a voice of that language."
        yield warning(_TOPIC, f"The voice {chosen} is not for {name}.", fix)
    else:
        yield ok(_TOPIC, f"The voice is {chosen}.")
