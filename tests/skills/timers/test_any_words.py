"""Whatever is said, no reader and no skill of these families fails."""

from random import Random

_WORDS = """
    set a an the my timer timers alarm alarms reminder remind me to wake up for at in on every
    cancel move change add snooze pause resume skip make it that all except last second first one
    0 1 5 7 12 24 30 60 99 730 1.5 7:30 1/0 1/2 -5 1h30 99999999999999999999 half quarter past
    oh am pm noon midnight o'clock hours minutes seconds days years tomorrow tonight Monday
    weekdays weekend next week morning night 31st February 9999 and later earlier more off from
    remember forget name is what where I 2027-02-30 #00000000 @ ( ß
"""
_OPENINGS = (
    "set a timer for|set an alarm for|remind me|wake me|cancel my alarm|move my alarm to|add|"
    "cancel the|snooze|remember that|forget|my name is|change the reminder|what alarms||"
)


def test_no_words_make_a_skill_fail(robot, caplog):
    random, ran = Random(1), set()
    for turn in range(600):
        if turn % 30 == 0:
            robot.timers.change(lambda _: [])
            for text in ("timer 1 minute", "alarm at 7 on weekdays", "remind me to go at 6"):
                robot.say(text)
        words = random.choices(_WORDS.split(), k=random.randint(1, 4))
        text = " ".join([random.choice(_OPENINGS.split("|")), *words])
        request = robot.understand(text)
        if request and request.skill.startswith(("timer", "alarm", "reminder", "memory")):
            ran.add(request.skill)
            assert robot.say(text).endswith((".", "?")), text
            assert not caplog.records, text
    assert len(ran) >= 10
