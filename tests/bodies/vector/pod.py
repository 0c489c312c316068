"""What wire-pod makes of a streamed reply."""

import re
import unicodedata

import openai

ANIMATIONS = {"happy", "veryHappy", "sad", "verySad", "angry", "frustrated", "dartingEyes"}
ANIMATIONS |= {"confused", "thinking", "celebrate", "love"}
_MARKS = ("...", ".'", '."', ".", "?", "!")
_DROPPED = "[&^*#@\U0001f000-\U0001f9ff\u2600-\u27bf\u2b50]"
_KEPT_ACCENTS = "\u0300\u0301\u0303\u0309\u0323\u0302\u031b\u0306"
_SWAPS = {"\u2018": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\xa0": " ", " AI ": " A. I. "}


def cleaned(delta):
    letters = unicodedata.normalize("NFD", delta)
    letters = [c for c in letters if unicodedata.category(c) != "Mn" or c in _KEPT_ACCENTS]
    delta = re.sub(_DROPPED, "", unicodedata.normalize("NFC", "".join(letters)))
    for old, new in _SWAPS.items():
        delta = delta.replace(old, new)
    return delta


class Performance:
    """`said` and `animations` in order. `lost` is the text that it dropped or left to the end."""

    def __init__(self, deltas):
        self.said, self.animations, self.lost, rest = [], [], "", ""
        for delta in deltas:
            rest += cleaned(delta)
            if mark := next((mark for mark in _MARKS if mark in rest), None):
                sentence, rest, *dropped = rest.strip().split(mark)
                self.lost += "".join(dropped)
                self._perform(sentence.strip() + mark)
        self.lost += rest.strip()

    @property
    def words(self):
        return " ".join(text for text in self.said if text != ".")

    def _perform(self, sentence):
        first, *commanded = sentence.split("{{")
        texts = [first]
        for part in commanded:
            command, text = part.split("}}")
            name, animation = command.split("||")
            assert name == "playAnimationWI"
            assert animation in ANIMATIONS
            self.animations.append(animation)
            texts.append(text)
        for text in filter(None, map(str.strip, texts)):
            assert len(text.encode()) <= 1023
            self.said.append(text)


def client_of(url, key="none"):
    http = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0, http_client=http)


def asking(client, question):
    """The stream, asked for as wire-pod asks."""
    messages = [
        {"role": "system", "content": "You are Vector. Use {{playAnimationWI||happy}} often."},
        {"role": "user", "content": "An older question"},
        {"role": "assistant", "content": "An older answer."},
        {"role": "user", "content": question},
    ]
    return client.chat.completions.create(
        model="", messages=messages, stream=True, max_tokens=2048, temperature=1, top_p=1
    )


def deltas(stream):
    # wire-pod stops at an event with no choice, so this raises on one.
    return (text for chunk in stream if (text := chunk.choices[0].delta.content))
