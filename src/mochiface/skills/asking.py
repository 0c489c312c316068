"""Asks for an argument that a request left out."""

from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Skill
from mochiface.skills.heard import words_of
from mochiface.skills.values import Values, flag_words


def question_for(skill: Skill, name: str, context: Context) -> str:
    """The skill's own question, or else one that suits the argument's name and type."""
    say, values, argument = context.say, Values(skill.parameters.types), words_of(name)
    if name in skill.asks:
        return say(skill.asks[name])
    if name in values.choices:
        choices = {value: words for words, value in values.choices[name].items()}
        return say("skill.choose", choices=listed(list(choices.values()), "or"))
    if name in values.flags:
        true, false = (each.partition("|")[0] for each in flag_words(name))
        if false.isalpha():
            return say("skill.choose", choices=phrase(f"switch.{true}"))
        if argument.split()[-1] in ("on", "state", "enabled", "active", "power"):
            return say("skill.choose", choices=phrase("switch.on"))
        return say("skill.whether", argument=argument)
    is_count = name in values.numbers and argument.endswith("s") and argument[-2:] != "ss"
    return say("skill.how_many" if is_count else "skill.which", argument=argument)
