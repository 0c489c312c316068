from mochiface.core.mind.inbox import Inbox
from mochiface.core.model.events import Event


def through(*events, capacity=128):
    """Events are written as "name" or "name:value". Gives those kept, and why the rest were not."""
    inbox, labels = Inbox(capacity), {}
    for label in events:
        name, _, value = label.partition(":")
        event = Event(name, {"name": value})
        labels[event] = label
        inbox.post(event)
    kept, removed = inbox.take()
    return [labels[e] for e in kept], [(labels[e], why) for e, why in removed], inbox.dropped


def test_health_goes_first_in_its_order_of_arrival():
    kept, _, _ = through("touched", "reset", "blink", "fault:a", "recovered:a")
    assert kept == ["reset", "fault:a", "recovered:a", "touched", "blink"]


def test_a_fault_discards_the_conversation_queued_before_it():
    kept, removed, _ = through("wake_word", "stroked", "fault:a", "reset", "say")
    assert kept == ["fault:a", "reset", "stroked", "say"]
    assert removed == [("wake_word", "discarded by a fault")]


def test_repeats_coalesce_into_the_newest():
    kept, _, dropped = through("look_at:1", "audio_level:1", "blink", "audio_level:2", "look_at:2")
    assert (kept, dropped) == (["blink", "audio_level:2", "look_at:2"], 0)


def test_a_repeated_fault_coalesces_unless_it_was_cleared_between():
    assert through("fault:a", "fault:b", "fault:a")[0] == ["fault:a", "fault:b"]
    for clearing in ("recovered:a", "reset"):
        assert through("fault:a", clearing, "fault:a")[0] == ["fault:a", clearing, "fault:a"]


def test_a_stale_level_does_not_displace_a_current_one():
    inbox = Inbox()
    inbox.post(Event("audio_level", {"session": 2}))
    inbox.post(Event("audio_level", {"session": 1}))
    assert len(inbox.take()[0]) == 2


def test_overflow_drops_the_oldest_sense_first_and_counts_it():
    kept, removed, dropped = through("say", "touched", "blink", "shaken", "ask", capacity=4)
    assert (kept, dropped) == (["say", "blink", "shaken", "ask"], 1)
    assert removed == [("touched", "the inbox is full")]


def test_a_flood_drops_neither_health_nor_a_cancel():
    faults = [f"fault:{number}" for number in range(10)]
    kept, _, dropped = through(*faults, "cancel", *["say"] * 10, "touched", capacity=3)
    assert (kept, dropped) == ([*faults, "cancel", "say", "say"], 9)
