"""The user's name, and whatever else the user asks to have remembered."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.free_text import said_back, tidy, typed_to_the_end
from mochiface.skills.heard import Heard, words_of
from mochiface.skills.keywords import SMALL_WORDS
from mochiface.skills.memories import (
    MOST_FACT_LETTERS,
    MOST_NAME_LETTERS,
    NAME_ID,
    Fact,
    Memories,
    facts_about,
    facts_answering,
)
from mochiface.skills.spoken_numbers import read_ordinal

SERVICES = [Memories]

_MOST_SAID = 5
_KEEP = (
    r"(?:remember|memori[sz]e|(?:dont|do not|never) forget|(?:keep|bear) in mind|"
    r"(?:make|take) a note(?: of)?|note(?: down)?(?= that)|note down)"
)
_MY_NAME = r"my (?:first |full |nick ?)?name"
_NAMING = (
    rf"(?:{_MY_NAME} is|my names|(?:call|address|refer to) me(?: as| by the name)?|i go by|"
    rf"(?:im|i am) (?:called|named)|(?:change|set|update|save|correct) {_MY_NAME} (?:to|as)|"
    r"(?:i (?:want|prefer|would like|like)|id (?:like|prefer)) to be (?:called|known as))"
)
_NOT_A_NAME = SMALL_WORDS - {"will", "so", "do", "an", "he"} | {
    *("not", "back", "later", "tomorrow", "tonight", "now", "soon", "maybe", "crazy", "if", "no"),
    *("taxi", "cab", "wrong", "spelled", "spelt", "hard", "sometime", "name", "after", "before"),
}
_ASKING = r"(?:what|whats|when|whens|where|wheres|who|whos|which|how|do i|am i|did i|is my|does)"
_RECALL = (
    r"(?:do you (?:remember|recall)|what (?:do you (?:remember|recall)|did i (?:tell you|say)|"
    r"have i told you) about|remind me(?: of)?(?= (?:what|where|who|which|how|when (?!i |its ))))"
)
_FORGET = (
    r"(?:forget|stop remembering|(?:delete|erase|remove|wipe|clear)"
    r"(?=.* (?:memor|you know|told you)))"
)
_EVERYTHING = (
    r"(?:all |your |of )*(?:everything|all|it all|memory|memories)(?: (?:you|"
    r"i|ive|about me|that)\b.*)?"
)
_YES = r"(?:yes|yeah|yep|sure|(?:im|i am) sure|do it|go ahead|correct|forget it all|that 1)"
# Other skills answer these, whatever has been remembered.
_NOT_FROM_MEMORY = (
    r"\b(?:timers?|alarms?|reminders?|weather|you|your)\b|^\w+ (?:time|day|date) is it"
)


def _read_name(heard: Heard, _: Context) -> Arguments | None:
    lead = rf"(?:{_NAMING}|its|it is|im|i am|this is|^)" if heard.asked else _NAMING
    found = re.search(
        rf"\b{lead} ?\b(.+?)(?: from now on| from now| instead| not \w+| by the way)?$", heard.words
    )
    if not found:
        return (
            {} if re.search(rf"\b(?:change|learn|remember|save) {_MY_NAME}$", heard.words) else None
        )
    words = re.sub(
        r" (?:and |so )?(?:remember (?:that|it)|nice to meet you|whats yours)$", "", found[1]
    ).split()
    if len(words) > 3 or re.search(r"\d", found[1]) or _NOT_A_NAME & set(words):
        return None
    name = heard.as_typed(" ".join(words))
    if heard.words.endswith(" ".join(words)):
        name = typed_to_the_end(heard, " ".join(words)).rstrip("!")
    return {"name": name.title() if name.islower() else name}


@skill(
    examples=["my name is Sam"],
    patterns=[
        rf"(?:(?:{_KEEP}(?: that)?|from now on|by the way|\w+ there) )?{_NAMING} .+",
        rf"(?:change|learn|remember|save) {_MY_NAME}",
    ],
    needs=r"\b(?:names?|call\w*|go by|address|refer|known)\b",
    read=_read_name,
    asks={"name": "memory.what_name"},
)
def memory_name(
    context: Context, name: Annotated[str, Field(description="As they say it")]
) -> Result:
    """Keeps the user's name, when they tell you it or ask to be called something."""
    if not 0 < len(name := tidy(name)) <= MOST_NAME_LETTERS:
        return Result(context.say("memory.what_name"), "curious", asks="name")
    memories = context.service(Memories)
    memories.set_name(name)
    memories.latest = NAME_ID, Result(context.say("memory.name_set", name=name), "happy", name)
    return memories.latest[1]


@skill(
    examples=["what is my name"],
    patterns=[
        rf"(?:whats|what is|what was|say|tell me|do you (?:know|remember|recall)(?: what)?) "
        rf"{_MY_NAME}(?: is)?",
        r"who am i|(?:do you )?(?:know|remember) (?:who i am|me)|"
        r"what (?:am i called|do you call me)",
    ],
    needs=r"\b(?:my (?:\w+ )?name|who (?:i am|am i)|(?:call|address|refer to|know) me|for me)\b",
)
def memory_who(context: Context) -> Result:
    """Says the user's name, if they have told you it."""
    if name := context.service(Memories).read().name:
        return Result(context.say("memory.name", name=name), note=name)
    return Result(context.say("memory.no_name"))


def _read_fact(heard: Heard, _: Context) -> Arguments | None:
    if heard.asked:
        return None if heard.text.rstrip().endswith("?") else {"text": heard.text}
    words = heard.words
    if found := re.fullmatch(rf"(.+?)(?: so| and| please)* {_KEEP} (?:that|this|it)", words):
        return {"text": heard.as_typed(found[1])} if " " in found[1] else {}
    found = re.search(rf"\b{_KEEP}(?: this| for me| for later)*(?: that)?(?: (.+))?$", words)
    if not found or re.search(
        r"\b(?:i|do you|did you|cant|dont|what|how)\b", words[: found.start()]
    ):
        return None
    fact = found[1] or ""
    if fact in ("", "something", "a thing", "it"):
        return {}
    # "Remember to" is a reminder, and "remember when" or "remember the Alamo" asks nothing of us.
    is_statement = "that " + fact in words or len(fact.split()) > 2
    if re.match(rf"(?:to|{_ASKING}|the time|that time)\b", fact) or not is_statement:
        return None
    return {"text": typed_to_the_end(heard, fact)}


@skill(
    examples=["remember that I parked on level three"],
    patterns=[rf"{_KEEP}(?: .+)?", rf".+ {_KEEP} (?:that|this|it)"],
    needs=rf"\b{_KEEP}",
    read=_read_fact,
    asks={"text": "memory.what"},
    ability="remember things for you",
)
def memory(
    context: Context,
    text: Annotated[str, Field(description='In the user\'s own words, as "my locker is 12"')],
) -> Result:
    """Keeps a fact for good. Use it only when the user asks you to remember something."""
    if not (text := tidy(text).rstrip(". ")):
        return Result(context.say("memory.what"), "curious", asks="text")
    if len(text) > MOST_FACT_LETTERS:
        raise MochifaceError(context.say("timer.label_too_long", count=MOST_FACT_LETTERS))
    memories = context.service(Memories)
    fact = memories.add(text)
    memories.latest = fact.id, Result(context.say("memory.kept", fact=_said(fact)))
    return memories.latest[1]


def _read_forget(heard: Heard, context: Context) -> Arguments | None:
    memories, words = context.service(Memories), heard.words
    if heard.asked == "is_sure":
        is_no = re.fullmatch(r"no|nope|dont|do not|keep .*", words)
        return (
            {"is_sure": not is_no} if is_no or re.fullmatch(rf"{_YES}(?: {_YES})*", words) else None
        )
    if heard.asked:
        return _read_choice(words, memories)
    found = re.search(rf"\b{_FORGET} (.+?)(?: from (?:your )?memory)?$", words)
    if not found or re.search(
        r"\b(?:i|dont|not|never|did|do|will|how|why|what)\b", words[: found.start()]
    ):
        return None
    about = found[1]
    if re.fullmatch(r"that|this|it|what i just (?:said|told you)", about):
        is_latest = memories.latest and memories.latest[1] is context.last_result
        return {"about": f"#{memories.latest[0]}"} if memories.latest and is_latest else None
    if re.fullmatch(_EVERYTHING, about) and not re.search(r"about (?!me$)", about):
        return {"about": "everything"}
    about = re.sub(
        r"^(?:.*\b(?:told you|said|know|everything|memory|note) )?(?:about |of |that )", "", about
    )
    is_about_us = re.search(
        r"\b(?:timers?|alarms?|reminders?)\b|^(?:it|that|what i.*|to .*)$", about
    )
    is_kept = facts_about(memories.known().facts, about) or re.match(r"(?:my|i|where|who)\b", about)
    return (
        {"about": heard.as_typed(about)}
        if not is_about_us and (is_kept or about != found[1])
        else None
    )


def _read_choice(words: str, memories: Memories) -> Arguments | None:
    facts = {each.id: each for each in memories.known().facts}
    ids = memories.offered
    place = len(ids) if re.fullmatch(r"(?:the )?last(?: 1)?", words) else read_ordinal(words)
    if re.fullmatch(r"(?:both|all)(?: of them)?|them all", words):
        return {"about": " ".join(f"#{each}" for each in ids), "is_sure": True}
    if place:
        ids = ids[place - 1 : place]
    else:
        offered = [facts[each] for each in ids if each in facts]
        ids = [each.id for each in facts_about(offered, re.sub(r"\b1\b(?= about|$)", "", words))]
    return {"about": " ".join(f"#{each}" for each in ids)} if ids else None


@skill(
    examples=["forget where I parked"],
    patterns=[rf"{_FORGET} .+"],
    needs=r"\b(?:forget|memory|memories|remembering|told you)\b",
    read=_read_forget,
)
def memory_forget(
    context: Context,
    about: Annotated[str, Field(description='A few words of the fact, "my name" or "everything"')],
    is_sure: Annotated[
        bool | None, Field(description="Leave out, until the user has been asked and has answered")
    ] = None,
) -> Result:
    """Erases something that the user asked you to remember. If in doubt, they are asked."""
    memories = context.service(Memories)
    file, words = memories.read(), words_of(about)
    if is_sure is False:
        return Result(context.say("memory.unchanged"))
    if words == "everything":
        if not (ids := [each["id"] for each in memories.listing()]):
            return Result(context.say("memory.empty"))
        if not is_sure:
            return Result(context.say("memory.sure"), "worried", asks="is_sure")
    elif re.fullmatch(rf"(?:{_MY_NAME}|name|who i am)(?: is .*)?", words):
        ids = [NAME_ID]
    else:
        ids = re.findall(r"#(\w+)", about) if about.startswith("#") else []
        facts = [each for each in reversed(file.facts) if each.id in ids] or facts_about(
            file.facts, about
        )
        if facts[1:] and not (is_sure and ids):
            memories.offered = [each.id for each in facts[:_MOST_SAID]]
            text = context.say("memory.which", facts=_quoted(facts, "or"))
            return Result(text, "curious", asks="about")
        ids = ids or [each.id for each in facts]
    if not memories.delete(*ids):
        return Result(context.say("memory.unknown"))
    # What is forgotten is not said back, or the conversation would hold it again.
    return Result(context.say("memory.forgot_all" if words == "everything" else "memory.forgot"))


def _read_recall(heard: Heard, context: Context) -> Arguments | None:
    words, facts = heard.words, context.service(Memories).known().facts
    if "all" in heard.groups:
        return {}
    if found := re.fullmatch(rf"{_RECALL} (.+)", words):
        is_personal = re.search(r"\b(?:i|my|we|our)\b", words)
        return {"about": found[1]} if is_personal or facts_answering(facts, found[1]) else None
    words = re.sub(r"^(?:tell me|do you know|what do you know about) ", "", words)
    about = re.sub(
        r"\b(?:put|leave|left|keep|kept|what (?:time|day|number|level|floor))\b", "", words
    )
    if re.search(_NOT_FROM_MEMORY, words):
        is_general = not heard.is_pattern and re.search(r"\b(?:remember\w*|memor\w+)\b", words)
        return {} if is_general and re.search(r"\b(?:i|me)\b", words) else None
    # A language model would make these up.
    is_private = re.search(r"\bmy (?:favou?rite|birthday)|^where did i (?:put|leave|park)", words)
    is_a_question = re.match(r"wh\w+ (?:is |was |are )?my|where", words)
    if facts_answering(facts, about) or (is_private and is_a_question):
        return {"about": " ".join(about.split())}
    return None


@skill(
    examples=["what do you remember"],
    patterns=[
        r"(?P<all>what (?:do you (?:remember|know about me|remember about me)|have i told you|"
        r"(?:have|did) i (?:ask|asked|tell|told) you to remember|have you remembered)|"
        r"(?:list|show(?: me)?|tell me|read(?: me)?) (?:your |my )?(?:memory|memories|"
        r"(?:what|everything|all) you (?:remember|know about me))|whats in your memory)",
        rf"(?:{_RECALL}|{_ASKING}|tell me|do you know) .+",
    ],
    needs=r"\b(?:remember\w*|recall|memor\w+|told you|tell you|my|did i)\b",
    read=_read_recall,
)
def memory_recall(
    context: Context,
    about: Annotated[str, Field(description="A word or two to look for, as in the question")] = "",
) -> Result:
    """Says what the user has asked you to remember about something."""
    memories = context.service(Memories)
    file = memories.read()
    if about:
        if not (facts := facts_about(file.facts, about)):
            return Result(context.say("memory.unknown"))
        result = Result(context.say("memory.recalled", facts=_told(facts)))
        memories.latest = None if facts[1:] else (facts[0].id, result)
        return result
    said = [context.say("memory.name", name=file.name)] if file.name else []
    if file.facts:
        said.append(context.say("memory.recalled", facts=_told(file.facts[::-1])))
    return Result(" ".join(said) or context.say("memory.empty"))


def _said(fact: Fact) -> str:
    text = said_back(fact.text)
    first = text.partition(" ")[0]
    return first.lower() + text[len(first) :] if first.lower() in SMALL_WORDS - {"i"} else text


def _told(facts: Sequence[Fact]) -> str:
    more = [f"{len(facts) - _MOST_SAID} more"] if facts[_MOST_SAID:] else []
    said = [_said(each) for each in facts[:_MOST_SAID]]
    return ", and before that, that ".join(said) if len(facts) == 2 else listed(said + more)


def _quoted(facts: Sequence[Fact], last: str) -> str:
    return listed([f"that {_said(each)}" for each in facts[:_MOST_SAID]], last)
