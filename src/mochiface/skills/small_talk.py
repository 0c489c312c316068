"""Greetings, thanks, jokes and the like, answered in a mode's own words.

A small language model loses its persona on these. They are no skill, so a capable one gets them.
"""

import re
from dataclasses import dataclass

from mochiface.models.protocols import TextEmbedder
from mochiface.skills.context import Context
from mochiface.skills.declaration import Result
from mochiface.skills.heard import is_negated, without_politeness, words_of
from mochiface.skills.meaning import Meanings

_SURE = 0.8
_MOST_CHARACTERS = 80
_PET_NAMES = ("mate", "pal", "dude", "my friend", "little one", "little guy")
_VERY = r"(?:(?:so|very|really|pretty|quite|just|such|a bit|a little|kind of|feeling|doing) )*"
_YOU_ARE = rf"(?:i think )?(?:youre|you are|you look|thats|that is|that was) {_VERY}(?:an? |the )?"
_I_AM = rf"(?:im|i am|i feel) {_VERY}"
_ROBOT = r"(?: (?:little )?(?:robot|bot|machine|thing|boy|girl|dog|cat|kitty|friend))?"
_LATELY = r"(?: (?:today|tonight|lately|then|there|these days|this \w+))?"
_HELLO = (
    r"(?:hi|hello|hey|hiya|howdy|yo|greetings|(?:good )?(?:morning|afternoon|evening))"
    r"(?: there| everyone| friend| to you)?"
)
_YOU = r"\b(?:you\w*|u|ya)\b"
_ANOTHER = re.compile(r"(?:tell (?:me )?)?(?:another|1 more)(?: 1| one)?")


@dataclass(frozen=True)
class Topic:
    """`pattern` is for all the words. A match by meaning counts only if it has what it `needs`."""

    pattern: str
    needs: str | None = None


# Each has the wording "talk.NAME", and may have examples under [talk_NAME].
TOPICS = {
    "how_are_you": Topic(
        rf"(?:how (?:are|r) (?:you|u)(?: doing| feeling)?|how do you (?:do|feel)|"
        rf"how(?:s| is| are) (?:it|things|life|everything|your day)(?: going)?|how was your day|"
        rf"how have you been|(?:are )?you (?:ok|okay|all right|alright|well|happy)){_LATELY}",
        rf"{_YOU}|\b(?:things|life|it)\b",
    ),
    "doing": Topic(
        rf"what (?:are you|have you been) (?:doing|up to|thinking(?: about)?){_LATELY}|"
        r"whats (?:up|new|going on|on your mind)|sup",
        _YOU,
    ),
    "hello": Topic(
        rf"{_HELLO}|(?:nice|good|pleased) to (?:meet|see) you|im (?:back|home)|are you there",
        r"\b(?:h[aeiu]\w*|good|greet\w*|see|meet)\b",
    ),
    "self": Topic(
        r"(?:tell me (?:a bit |more |something )?about|describe) (?:yourself|you)|"
        r"what are you(?: like| exactly)?|(?:whats|what is|describe) your personality|"
        r"why are you (?:like this|this way)",
        _YOU,
    ),
    "real": Topic(
        r"are you (?:an? )?(?:real|alive|human|robot|bot|ai|computer|machine|(?:real )?person)",
        r"\b(?:real|alive|human|\w*bot|ai|computer|machine|person|program)\b",
    ),
    "maker": Topic(r"who (?:made|built|created|programmed|designed|invented) you", _YOU),
    "age": Topic(r"how old are you|(?:whats|what is) your age|when were you (?:born|made)", _YOU),
    "likes": Topic(
        r"what do you (?:like|love|enjoy)(?: doing| to do)?|what do you do for fun|"
        r"(?:what are your|do you have(?: any)?) (?:hobbies|interests)",
        _YOU,
    ),
    "job": Topic(
        r"(?:whats|what is) your (?:job|purpose|role)|do you have a job|what are you for|"
        r"what do you do(?: all day| for a living)?"
    ),
    "colour": Topic(r"(?:whats|what is|do you have) (?:your|a) favou?rite colou?r"),
    "home": Topic(r"where (?:do you (?:live|come from)|are you(?: from)?|is your home)"),
    "feelings": Topic(
        r"(?:do|can) you (?:have (?:any )?(?:feelings|emotions)|feel (?:any)?things?)"
    ),
    "thanks": Topic(
        r"(?:(?:great|perfect|cool|many) )?(?:thanks|thank you|cheers|thx|ta)"
        r"(?: (?:so much|very much|a lot|for (?:that|everything|(?:the|your) help)))*",
        r"^(?!.*\b(?:no|how|what|say|write|but)\b).*(?:thank|grateful|appreciat|obliged|help)",
    ),
    "compliment": Topic(
        rf"{_YOU_ARE}(?:cute|clever|smart|great|best|awesome|amazing|adorable|funny|sweet|lovely|"
        rf"brilliant|sweetheart|cool|wonderful|nice|good|genius|helpful|beautiful){_ROBOT}|"
        r"(?:good|great|nice) (?:job|work|boy|girl|robot|dog|kitty)|well done|you rock",
        _YOU,
    ),
    "love": Topic(
        rf"i {_VERY}(?:love|like|adore|missed) you(?: too| so much| a lot)?|"
        r"do you (?:love|like) me|are (?:we friends|you my friend)|youre my (?:best )?friend",
        rf"(?=.*{_YOU}).*\b(?:i|im|me|my)\b|\bwe\b",
    ),
    "insult": Topic(
        rf"(?:{_YOU_ARE}|you )?(?:stupid|dumb|useless|idiot|annoying|ugly|rubbish){_ROBOT}|"
        rf"(?:youre|you are) {_VERY}(?:the )?(?:boring|terrible|awful|worst|mean|rude)|"
        r"i (?:hate|dont like) you|you suck|bad (?:robot|dog|cat)",
        _YOU,
    ),
    "sorry": Topic(rf"(?:{_I_AM})?sorry(?: about that)?|my (?:bad|apologies)|i apologi[sz]e"),
    "joke": Topic(
        r"(?:(?:tell|give)(?: me| us)? |(?:do you )?(?:know|have|got) )?"
        r"(?:a |any |another |some |1 more )?(?:good |funny )?jokes?|"
        r"(?:say|tell me) something funny|make me laugh",
        r"^(?!.*\b(?:about|why|explain|mean)\b).*\b(?:jokes?|funny|laugh|puns?)\b",
    ),
    "bye": Topic(
        r"(?:good ?)?bye(?: bye| for now)?|see (?:you|ya)(?: later| soon| tomorrow)?|farewell|"
        r"(?:talk to|catch) you later|im (?:off|leaving|going out)|i (?:have|got|need) to go",
        r"bye|\b(?:later|go|going|off|leav\w+|see|next|care|have a|talking|chatting)\b",
    ),
    "user_well": Topic(rf"{_I_AM}(?:fine|good|well|great|okay|ok|happy){_LATELY}|not bad"),
    "user_sad": Topic(
        rf"{_I_AM}(?:sad|down|lonely|unhappy|upset|stressed){_LATELY}|"
        rf"(?:i had|ive had|i have had|im having|i am having|its been|it was|what) an? {_VERY}"
        r"(?:bad|rough|hard|tough|long|terrible|awful|horrible|rubbish|lousy|crap\w*|stressful|"
        r"rotten|miserable|dreadful|horrid|grim|difficult|exhausting|tiring|sad|frustrating) "
        rf"(?:day|week|morning|night)(?: at \w+)?{_LATELY}"
    ),
    "user_tired": Topic(rf"{_I_AM}(?:tired|sleepy|exhausted|worn out){_LATELY}"),
    "user_bored": Topic(rf"{_I_AM}bored{_LATELY}"),
    "life": Topic(
        r"(?:whats|what is) the (?:meaning|point|purpose) of (?:life|it all)|why are we here",
        # Words about the speaker's own life are no matter for a quip.
        r"^(?!.*\b(?:i|im|me|my)\b)(?:what|why|does)\w* .*\b(?:life|exist\w*|here)\b",
    ),
}


class SmallTalk:
    """It is for the asyncio loop."""

    def __init__(self, context: Context, embedder: TextEmbedder | None) -> None:
        self._context = context
        self._meanings = Meanings(embedder) if embedder else None
        self._last_joke = ""

    async def answer(self, text: str) -> Result | None:
        """The plain wordings suit no persona but the plain one, so another is left to the model."""
        topic, now = await self.topic_of(text), self._context.runtime.snapshot()
        key, own = f"talk.{topic}", now.packs.entries["mode"][now.mode.name].spec.wordings
        if not topic or (now.mode.persona and not (own or {}).get(key)):
            return None
        said = self._context.say(key)
        if topic == "joke":
            self._last_joke = said
        return Result(said)

    async def topic_of(self, text: str) -> str | None:
        if len(text) > _MOST_CHARACTERS:
            return None
        now = self._context.runtime.snapshot()
        names = (now.settings["name"], now.mode.name, *_PET_NAMES)
        cuts = without_politeness(words_of(text), names)
        cuts += [re.sub(rf"^{_HELLO} ", "", words) for words in cuts]
        for name, topic in TOPICS.items():
            if any(re.fullmatch(topic.pattern, words) for words in cuts):
                return name
        is_after_joke = self._last_joke and self._context.last_said == self._last_joke
        if is_after_joke and any(map(_ANOTHER.fullmatch, cuts)):
            return "joke"
        if not (self._meanings and cuts) or is_negated(cuts[0]):
            return None
        chances = (await self._meanings.of(text, ())).chances
        for name, topic in TOPICS.items():
            is_sure = chances.get(f"talk_{name}", 0) >= _SURE
            if is_sure and topic.needs and re.search(topic.needs, words_of(text)):
                return name
        return None
