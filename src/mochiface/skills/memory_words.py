"""Reads requests to remember, recall and forget, and the user's name."""

import re

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments
from mochiface.skills.free_text import typed_to_the_end
from mochiface.skills.heard import Heard
from mochiface.skills.keywords import SMALL_WORDS, keywords
from mochiface.skills.memories import (
    Memories,
    facts_about,
    facts_answering,
)
from mochiface.skills.spoken_numbers import read_ordinal

KEEP = (
    r"(?:remember|memori[sz]e|(?:dont|do not|never) forget|(?:keep|bear) in mind|"
    r"(?:make|take) a note(?: of)?|note(?: down)?(?= that)|note down)"
)
KEEP_THAT = r"(?:(?:keep|bear) (?:that|this|it) in mind|(?:note|write|jot) (?:that|this|it) down)"
MY_NAME = r"my (?:1st |full |real |new |preferred |nick ?)?name"
NAMING = (
    rf"(?:{MY_NAME} is(?: now| actually)?|my names(?: now| actually)?|(?:call|address|refer to)"
    r" me(?: as| by the name)?|"
    r"(?:im|i am) (?:called|named|known as)|(?:change|set|update|save|"
    rf"correct) {MY_NAME} (?:to|as)|"
    r"(?:i (?:want|prefer|would like|like|wish)|id (?:like|prefer)) to be (?:called|known as)|"
    r"i go by(?: the name(?: of)?)?|start calling me)"
)
# These count only where the meaning is known to be a name, since "I'm tired" has the same form.
_CORRECTIONS = (r".*\b(?:not|isnt|stop calling me|dont call me) .+ (?:its|it is|im|i am|but) (.+)",)
_LOOSE_NAMINGS = (
    r".*\b(?:calls? me|calling me|(?:be |as )(?:called|known as|addressed as|referred to as)) (.+)",
    r".*\bname\b.*? (?:is|to be|to|as|should be|will be) (.+)",
    r"(?:the names|use the name|im|i am|its|it is|this is) (.+?)(?: for me)?",
    r"(?:use )?(.+?) (?:is|thats|as) (?:my name|what i\b.*called|what .*calls? me)",
)
_AFTER_NAME = (
    r"(?: from now on| from now| instead| by the way| so you can too| in future| going forward|"
    r"(?: and| so)? (?:remember (?:that|it)|nice to meet you|whats yours))+$"
)
_MUSING = r"\b(?:i|you|we|dont|not|cant|cannot|never|always|still|to|ill|youll|will|just|even)$"
_NOT_A_NAME = SMALL_WORDS - {"will", "so", "do", "an", "he"} | {
    *("not", "back", "later", "tomorrow", "tonight", "now", "soon", "maybe", "crazy", "if", "no"),
    *("taxi", "cab", "wrong", "spelled", "spelt", "hard", "sometime", "name", "after", "before"),
}
_OF_A_PEOPLE = r"\w{4}(?:an|ish|ese|ist|ic)$|^(?:french|dutch|welsh|irish|greek|swiss|thai|muslim)$"
ASKING = r"(?:what|whats|when|whens|where|wheres|who|whos|which|how|do i|am i|did i|is my|does)"
RECALL = (
    r"(?:(?:do you )?recall|do you remember|what (?:do you (?:remember|"
    r"recall)|did i (?:tell you|say)|"
    r"have i told you) about|remind me(?: of)?(?= (?:what|where|who|which|how|when (?!i |its ))))"
)
FORGET = (
    r"(?:forget|stop remembering|(?:delete|erase|remove|wipe|clear|take)"
    r"(?=.* (?:memor|you know|told you|my name$)))"
)
_EVERYTHING = (
    r"(?:all |your |of )*(?:everything|all|it all|memory|memories)(?: (?:you|"
    r"i|ive|about me|that)\b.*)?"
)
_YES = r"(?:yes|yeah|yep|sure|(?:im|i am) sure|do it|go ahead|correct|forget it all|that 1)"
_OF_MEMORY = (
    r"\b(?:(?:i|ive) (?:\w+ )?(?:told|tell|gave|give|say|said|wanted|trying)|your memory|"
    r"(?:remember|kept|know) about me|keep in mind|you recall)\b"
)
_AROUND_MEMORY = r"\b(?:remember\w*|everything|facts?|far|through|let|not|forget|keep|mind)\b"
# Other skills answer these, whatever has been remembered.
_NOT_FROM_MEMORY = (
    r"\b(?:timers?|alarms?|reminders?|weather|you|your)\b|^\w+ (?:time|day|date) is it"
)


def read_name(heard: Heard, _: Context) -> Arguments | None:
    words = re.sub(rf"{_AFTER_NAME}| and (?:i|im|my) .*", "", heard.words)
    if re.search(rf"^(?:{ASKING}|is|do you|did you|can i)\b(?! about)", words):
        return None
    forms = [rf".*\b{NAMING} (.+?)(?: not \w+)?"]
    if heard.asked or not heard.is_pattern:
        forms = [*_CORRECTIONS, *forms, *_LOOSE_NAMINGS, *["(.+)"] * bool(heard.asked)]
    for found in filter(None, (re.fullmatch(form, words) for form in forms)):
        name = found[1]
        is_denied = re.search(
            r"\b(?:dont|not|never|stop) (?:call\w* me )?$", words[: found.start(1)]
        )
        if len(name.split()) > 3 or re.search(r"\d", name) or _NOT_A_NAME & set(name.split()):
            continue
        if not is_denied:
            is_last = heard.words.endswith(name)
            name = typed_to_the_end(heard, name).rstrip("!") if is_last else heard.as_typed(name)
            return {"name": name.title() if name.islower() else name}
    is_wish = re.search(
        r"\b(?:change|learn|remember|save|tell you|wrong|update|different)\b", words
    )
    return (
        {}
        if is_wish and re.search(rf"{MY_NAME}(?! is)|call me", words) and not heard.asked
        else None
    )


def read_introduction(heard: Heard, context: Context) -> Arguments | None:
    """Only its capital tells "I'm Priya" from "I'm tired". A guest does not replace the owner."""
    if heard.asked:
        is_wanted = _yes_or_no(heard.words)
        return None if is_wanted is None else {"is_wanted": is_wanted}
    word = heard.groups.get("name", "")
    name = heard.as_typed(word)
    is_name = name.istitle() and word not in _NOT_A_NAME and not re.search(_OF_A_PEOPLE, word)
    return {"name": name} if is_name and not context.service(Memories).known().name else None


def _yes_or_no(words: str) -> bool | None:
    if re.fullmatch(r"no|nope|dont|do not", words):
        return False
    return True if re.fullmatch(rf"{_YES}(?: {_YES})*", words) else None


def read_fact(heard: Heard, _: Context) -> Arguments | None:
    if heard.asked:
        return None if heard.text.rstrip().endswith("?") else {"text": heard.text}
    words = re.sub(rf"\b{KEEP_THAT}$", "remember it", heard.words)
    found = re.search(rf"\b{KEEP}(?: this| for me| for later)*(?: that)?(?: (.+))?$", words)
    if not found:
        return None
    before, fact = words[: found.start()].strip(), found[1] or ""
    # "I don't remember that" and "do you remember that" ask nothing of us.
    is_musing = re.search(_MUSING, re.sub(r"\b(?:can|could|will|would) you$", "", before))
    if is_musing or re.match(rf"{ASKING}\b", before):
        return None
    if fact in ("", "it", "something", "a thing"):
        statement = re.sub(r"(?: so| and| please| (?:can|could|will|would) you)*$", "", before)
        is_statement = len(statement.split()) > 2 and not words.endswith(("something", "thing"))
        return (
            {"text": heard.as_typed(statement)}
            if is_statement
            else None
            if heard.is_pattern and before
            else {}
        )
    # "Remember to" is a reminder, and "remember when" or "remember the Alamo" is no fact.
    is_statement = f"that {fact}" in words or len(fact.split()) > 2
    if re.match(rf"(?:to|{ASKING}|the time|time|day|night)\b(?! is)", fact) or not is_statement:
        return None
    return {"text": typed_to_the_end(heard, fact)}


_NO_MEMORY = (
    r"\b(?:timers?|alarms?|reminders?|command|request|i said anything)\b|"
    r"^(?:it|that|anything|what i.*|to .*)$"
)


def read_forget(heard: Heard, context: Context) -> Arguments | None:
    memories, words = context.service(Memories), heard.words
    if heard.asked == "is_sure":
        is_sure = False if words.startswith("keep ") else _yes_or_no(words)
        return None if is_sure is None else {"is_sure": is_sure}
    if heard.asked:
        return _read_choice(words, memories)
    found = re.search(rf"\b{FORGET} (.+?)(?: (?:from|out of) (?:your )?memory)?$", words)
    doubt = r"\b(?:i|dont|not|never|did|do|will|how|why|what)\b"
    if not found or re.search(doubt, words[: found.start()]):
        return None
    about = found[1]
    if re.fullmatch(r"that|that fact|this|it|what i just (?:said|told you)", about):
        latest = memories.latest
        return {"about": f"#{latest[0]}"} if latest and latest[1] is context.last_result else None
    if re.fullmatch(_EVERYTHING, about) and not re.search(r"about (?!me$)", about):
        return {"about": "everything"}
    lead = r"^(?:.*\b(?:told you|said|know|everything|memory|note) (?:about|of|that)|about|that) "
    about = re.sub(lead, "", about)
    if re.search(_NO_MEMORY, about):
        return None
    is_personal = about != found[1].removeprefix("about ") or re.match(
        r"(?:my|i|where|who)\b", about
    )
    if is_personal or facts_about(memories.known().facts, about):
        return {"about": heard.as_typed(about)}
    return None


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
    return {"about": " ".join(f"#{each}" for each in ids), "is_sure": None} if ids else None


def read_recall(heard: Heard, context: Context) -> Arguments | None:
    words, facts = heard.words, context.service(Memories).known().facts
    if "all" in heard.groups:
        return {}
    if found := re.fullmatch(rf"{RECALL} (.+)", words):
        is_personal = re.search(r"\b(?:i|my|we|our)\b", words)
        return {"about": found[1]} if is_personal or facts_answering(facts, found[1]) else None
    words = re.sub(r"^(?:tell me|do you know|what do you know about) ", "", words)
    about = re.sub(
        r"\b(?:put|leave|left|keep|kept|(?:what|which) (?:time|day|number|level|floor))\b",
        "",
        words,
    )
    if not heard.is_pattern and re.search(_OF_MEMORY, words):
        # Whatever is left once the words about remembering are gone says what is wanted.
        about = " ".join(re.sub(rf"{_OF_MEMORY}|{_AROUND_MEMORY}", "", about).split())
        return {"about": about} if keywords(about) else {}
    if re.search(_NOT_FROM_MEMORY, words):
        return None
    # A language model would make these up.
    is_private = re.search(r"\bmy (?:favou?rite|birthday)|^where did i (?:put|leave|park)", words)
    is_a_question = re.match(r"wh\w+ (?:is |was |are )?my|where", words)
    if facts_answering(facts, about) or (is_private and is_a_question):
        return {"about": " ".join(about.split())}
    return None
