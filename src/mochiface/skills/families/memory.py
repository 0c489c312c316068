"""The user's name, and whatever else the user asks to have remembered."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Result, skill
from mochiface.skills.free_text import said_back, tidy
from mochiface.skills.heard import words_of
from mochiface.skills.keywords import SMALL_WORDS
from mochiface.skills.memories import (
    MOST_FACT_LETTERS,
    MOST_NAME_LETTERS,
    NAME_ID,
    Fact,
    Memories,
    facts_about,
)
from mochiface.skills.memory_words import (
    ASKING,
    FORGET,
    KEEP,
    KEEP_THAT,
    MY_NAME,
    NAMING,
    RECALL,
    read_fact,
    read_forget,
    read_introduction,
    read_name,
    read_recall,
)
from mochiface.skills.rounding import counted

_MOST_SAID = 5


@skill(
    examples=["my name is Sam"],
    patterns=[
        rf"(?:(?:{KEEP}(?: that)?|from now on|by the way|\w+ there) )?{NAMING} .+",
        rf"(?:change|learn|remember|save) {MY_NAME}",
    ],
    needs=r"\b(?:names?|call\w*|go by|address\w*|refer\w*|known)\b",
    read=read_name,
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
    patterns=[r"(?:im|i am) (?P<name>[^\W\d]+)(?: by the way| nice to meet you)?"],
    read=read_introduction,
    is_tool=False,
)
def memory_introduction(context: Context, name: str, is_wanted: bool | None = None) -> Result:
    """Offers to keep the name with which the user has introduced themselves."""
    if is_wanted is None:
        return Result(context.say("memory.introduced", name=name), "happy", asks="is_wanted")
    if not is_wanted:
        return Result(context.say("memory.name_not_set"))
    kept: Result = memory_name.function(context, name)
    return kept


@skill(
    examples=["what is my name"],
    patterns=[
        rf"(?:whats|what is|what was|say|tell me|do you (?:know|remember|recall)(?: what)?) "
        rf"{MY_NAME}(?: is)?",
        r"who am i|(?:do you )?(?:know|remember) (?:who i am|me)|"
        r"what (?:am i called|do you call me)",
    ],
    needs=r"^(?=.*\b(?:i|im|me|my)\b).*\b(?:name\w*|who|call\w*|address|refer|know)\b|talking to",
)
def memory_who(context: Context) -> Result:
    """Says the user's name, if they have told you it."""
    if name := context.service(Memories).read().name:
        return Result(context.say("memory.name", name=name), note=name)
    return Result(context.say("memory.no_name"))


@skill(
    examples=["remember that I parked on level three"],
    patterns=[rf"{KEEP}(?: .+)?", rf".+ (?:{KEEP} (?:that|this|it)|{KEEP_THAT})"],
    needs=rf"\b(?:{KEEP}|{KEEP_THAT})",
    read=read_fact,
    asks={"text": "memory.what"},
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


@skill(
    examples=["forget where I parked"],
    patterns=[rf"{FORGET} .+"],
    needs=r"\b(?:forget|memory|memories|remembering|told you)\b",
    read=read_forget,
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
    elif re.fullmatch(rf"(?:{MY_NAME}|name|who i am)(?: is .*)?", words):
        ids = [NAME_ID]
    else:
        ids = re.findall(r"#(\w+)", about) if about.startswith("#") else []
        facts = [each for each in reversed(file.facts) if each.id in ids]
        facts = facts if ids else facts_about(file.facts, about)
        if facts[1:] and not (is_sure and ids):
            memories.offered = [each.id for each in facts[:_MOST_SAID]]
            choices = [phrase("memory.that", fact=_said(each)) for each in facts[:_MOST_SAID]]
            text = context.say("memory.which", facts=listed(choices, "or"))
            return Result(text, "curious", asks="about")
        if facts and not (ids or is_sure or facts[0].is_named_by(about)):
            question = context.say("memory.sure_of_one", fact=_said(facts[0]))
            return Result(question, "curious", asks="is_sure")
        ids = ids or [each.id for each in facts]
    if not memories.delete(*ids):
        return Result(context.say("memory.unknown"))
    # What is forgotten is not said back, or the conversation would hold it again.
    return Result(context.say("memory.forgot_all" if words == "everything" else "memory.forgot"))


@skill(
    examples=["what do you remember"],
    patterns=[
        r"(?P<all>what (?:do you (?:remember|know about me|remember about me)|have i told you|"
        r"(?:have|did) i (?:ask|asked|tell|told) you to remember|have you remembered)|"
        r"(?:list|show(?: me)?|tell me|read(?: me)?) (?:your |my )?(?:memory|memories|"
        r"(?:what|everything|all) you (?:remember|know about me))|whats in your memory)",
        rf"(?:{RECALL}|{ASKING}|tell me|do you know) .+",
    ],
    needs=r"\b(?:remember\w*|recall|memor\w+|told you|tell you|my|did i)\b",
    read=read_recall,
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
        told = _told(facts)
        if len(facts) == 2:
            told = phrase("memory.and_earlier", newer=_said(facts[0]), older=_said(facts[1]))
        result = Result(context.say("memory.recalled", facts=told))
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
    more = [counted("list.more", len(facts) - _MOST_SAID)] if facts[_MOST_SAID:] else []
    return listed([_said(each) for each in facts[:_MOST_SAID]] + more)
