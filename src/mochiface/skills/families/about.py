"""The robot's name, and what it can do."""

import re

from mochiface.core.model.settings import SETTINGS
from mochiface.packs.wordings import phrase, phrases
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, is_negated, words_of

_MOST_NAMED = 8
_MOST_NAME_WORDS = 3
_FROM_NOW = r"(?:from now on|from here on(?: out)?|from today|going forward|starting (?:now|today))"
_I_WILL = (
    r"(?:i(?:m| am) (?:going to|gonna)|i(?:d| would) (?:like|prefer) to|i (?:want|wish) to|"
    r"i will|ill|i shall|(?:can|could|may) i|let me|im|i am|i)"
)
# The words are about the robot, and hold what follows this.
_TO_IT = (
    r"(?!.*\byour \w+s name)"
    r"(?=.*\b(?:you\w*|u|ur|ya|robots?|ais?|assistant|bot|device|(?:speak|talk)ing)\b).*"
)
_NOT_THE_USERS = (
    r"^(?:(?=.*\byour (?:new )?name)|(?!.*\b(?:my (?:\w+ )?name|"
    r"(?:call\w*|address|refer to|name\b.* for) me|"
    r"(?:im|i am|am i|i \w+ (?:to be|being)) (?:called|known|named|addressed))\b))"
)
# What comes just before the new name.
_NAMING = (
    r"(?:(?:call|calling|name|naming|rename|renaming|dub) (?:you|yourself|thee)(?: to| as)?|"
    r"name (?:\w+ ){0,3}?(?:to be|is going to be|to|is|was|were|be|as|into)|names|"
    r"(?:refer(?:red|ring)? to|address(?:ed)?|known?)(?: you| yourself)? as|"
    r"(?:respond|answer) to|go by|(?:be|are|youre)(?: now)? (?:called|named)|"
    r"make your name|you the name|rename (?:\w+ )?to)"
    r"(?: now)?(?: the name(?: of)?)?"
)
_AFTER_NAME = (
    rf"(?: (?:{_FROM_NOW}|now|please|instead|ok|okay|thanks|from|because|for|and|if)\b.*)?"
)
# "I'll call you later" and "your name is lovely" name nobody.
_NO_NAME = re.compile(
    r"(?:a|an|the|my|your|me|you|it|that|this|what|who|something|anything|by|on|in|at|to|when|"
    r"if|back|later|tomorrow|tonight|soon|again|out|not|so|very|really|too|quite|pretty|kind|"
    r"nice|lovely|cute|cool|great|good|bad|silly|stupid|dumb|weird|funny|odd|strange|beautiful|"
    r"awesome|boring|hard|different|changed?|please|now)\b"
)


@skill(
    examples=["what is your name"],
    patterns=[
        r"(?:whats|what is|what was|tell me|say|(?:may|can) i (?:have|ask|know|get)) "
        r"your (?:(?:first|last|full|real|new) )?name",
        r"who are you|who is this|who am i (?:talking|speaking) (?:to|with)|introduce yourself",
        r"what (?:are you called|(?:do|should|shall|can) (?:i|they|people) call you)",
        r"(?:(?:youre|you are) called|your name is) .+ (?:right|correct|arent you|isnt it)",
        r"do you have a name|your name(?: is)?|(?:tell me )?what (?:your name is|youre called)",
    ],
    needs=_TO_IT
    + r"(?:name|\b(?:call\w*|whom?|address|refer\w*|go by|known|introduce|answer to)\b)",
)
def about(context: Context) -> Result:
    """Says your name."""
    name = context.runtime.snapshot().settings["name"]
    return Result(context.say("about.name", name=name), "happy", note=name)


def _is_a_remark(heard: Heard, name: str) -> bool:
    """Tells "Your name is adorable" from "Your name is Pip", by its capital or else its ending."""
    if not heard.words.endswith(f"your name is {name}") or re.search(
        "now|from", heard.text.lower()
    ):
        return False
    is_adjective = re.search(r"(?:able|ful|ous|ish|ing|tic|ive|less|est)$", name)
    return heard.as_typed(name).islower() and bool(is_adjective or not heard.text.islower())


def _read_name(heard: Heard, _: Context) -> Arguments | None:
    # With its politeness, since the new name may be one that is taken for that, such as Jarvis.
    words = words_of(heard.text)
    found = re.search(rf"\b{_NAMING} (.+?){_AFTER_NAME}$", words)
    if is_negated(heard.words) and not re.search(r"\blike\b", heard.words):
        return None
    if found:
        name = found[1]
        if _is_a_remark(heard, name):
            return None
    elif heard.asked:
        name = re.sub(
            rf"^(?:(?:um|uh|how about|what about|lets say|maybe) )+|{_AFTER_NAME}$", "", words
        )
    else:
        name = ""
    if name and not _NO_NAME.match(name) and len(name.split()) <= _MOST_NAME_WORDS:
        typed = heard.as_typed(name)
        return {"name": typed.title() if typed.islower() else typed}
    wants_change = re.search(r"\b(?:chang\w+|rename|new|different|another|else|switch)\b", words)
    return {} if wants_change else None


@skill(
    examples=["I'll call you Pip"],
    patterns=[
        rf"(?:{_FROM_NOW} )?(?:your (?:new )?name (?:is|will be|shall be|should be)|"
        rf"(?:{_I_WILL} )?(?:call(?:ing)?|(?:re)?nam(?:e|ing)) (?:you|yourself)|"
        r"(?:youre|you are|you will be)(?: now)? (?:called|named)) .+",
        rf"(?:{_I_WILL} )?(?:(?:change|set) your name|rename (?:you|yourself))(?: to .+)?",
    ],
    needs=_NOT_THE_USERS
    + r".*(?:name|\b(?:call\w*|address\w*|refer\w*|go by|known|dub|(?:answer|respond) to)\b)",
    read=_read_name,
    asks={"name": "about.which_name"},
)
def about_rename(context: Context, name: str) -> Result:
    """Changes your own name. It is not for the user's name."""
    if not SETTINGS["name"][1].allows(name):
        return Result(context.say("about.bad_name"), "confused")
    context.send("settings", name=name)
    return Result(context.say("about.renamed", name=name), "happy", note=name)


@skill(
    examples=["what can you do"],
    patterns=[
        r"what (?:else |all |(?:(?:kinds?|sorts?|types?) of )?things )?(?:can you|are you able to) "
        r"(?:do|help(?: me)? with)|help(?: me)?",
        r"what (?:else )?can i (?:ask|say to) you(?: about| to do)?",
        r"(?:what are|list|tell me) your (?:skills|abilities|features|capabilities|commands)",
    ],
    needs=r"\b(?:you|your|youre|ask|commands?|help|say|questions)\b",
    is_tool=False,
)
def about_abilities(context: Context) -> Result:
    """Lists what the skills can do, and gives one thing to try."""
    skills = [each for each in context.skills.values() if each.examples]
    own = [each for each in skills if not each.is_built_in]
    able = [each for each in skills if each.is_built_in and f"ability.{each.name}" in phrases()]
    abilities = [phrase(f"ability.{each.name}") for each in able]
    sentences = [context.say("about.abilities", abilities=listed(abilities))]
    if own:
        names = [each.name.replace("_", " ") for each in own[:_MOST_NAMED]]
        sentences.append(context.say("about.own_skills", skills=listed(names)))
    example = re.sub("[{}]", "", context.random.choice(own or able).examples[0])
    sentences.append(context.say("about.try", example=example.rstrip(".?!")))
    return Result(" ".join(sentences), "confident", note=phrase("note.try", example=example))


@skill(
    patterns=[
        r"(?:can|do) you see(?: me| us| any(?:one|body|thing))?|(?:what|who) (?:can|do) you see"
    ],
    is_tool=False,
)
def about_sight(context: Context) -> Result:
    """Says whether a face is in view."""
    sees_someone = context.runtime.snapshot().sees_someone
    return Result(context.say("about.sees_face" if sees_someone else "about.sees_nobody"))


@skill(is_tool=False)
def about_asking(context: Context, example: str) -> Result:
    """Says how to ask for something."""
    note = phrase("note.try", example=example)
    return Result(context.say("about.try", example=example), "happy", note=note)
