import pytest

from mochiface.core.mind.transitions import MAX_FAULTS, Status, reduce
from mochiface.core.model.events import EVENTS, STATES, Event

FIELDS = {"activity": {"state": "thinking"}, "fault": {"name": "b"}, "recovered": {"name": "a"}}

# Written out apart from the table that it checks. A letter is the state entered, with L for
# listening, K for thinking and T for talking. "=" is accepted in place, and "." is ignored.
#                          idle listening thinking talking happy sad error
EXPECTED = {
    "wake_word":         "L L L L L L .",
    "ask":               "K K K K K K .",
    "say":               "T = = = T T .",
    "speech_end":        ". K . . . . .",
    "reply_ready":       ". . T . . . .",
    "sentence":          ". . . = . . .",
    "audio_level":       ". = . = . . .",
    "audio_finished":    ". . . I . . .",
    "failed":            ". S S S . . .",
    "activity":          "K K K K K K .",
    "cancel":            "= I I I I I .",
    "timeout":           ". I S I I I .",
    "positive_feedback": "H = = = H H .",
    "negative_feedback": "S = = = S S .",
    "touched":           "= = = I = = =",
    "fault":             "E E E E E E =",
    "recovered":         ". . . . . . I",
    "reset":             ". . . . . . I",
}  # fmt: skip
LETTERS = dict(zip("ILKTHSE", STATES, strict=True))


def status_in(state):
    return Status(state=state, session=5, entry=9, faults=("a",) if state == "error" else ())


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("name", EVENTS)
def test_every_event_in_every_state(state, name):
    expected = EXPECTED.get(name, "= " * 7).split()[STATES.index(state)]
    after = reduce(status_in(state), Event(name, FIELDS.get(name, {})))
    if expected == ".":
        assert after == f"not expected in {state}"
    elif expected == "=":
        assert (after.state, after.session, after.entry) == (state, 5, 9)
    else:
        opens = name == "activity" and state in ("idle", "happy", "sad")
        session = 6 if opens or name in ("wake_word", "ask", "say") else 5
        assert (after.state, after.session, after.entry) == (LETTERS[expected], session, 10)


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("stamp", [{"session": 4}, {"entry": 8}])
def test_a_stale_event_is_ignored_unless_it_is_about_health(state, stamp):
    for name, (group, _, _) in EVENTS.items():
        stale = reduce(status_in(state), Event(name, FIELDS.get(name, {}) | stamp))
        if group == "health":
            assert stale == reduce(status_in(state), Event(name, FIELDS.get(name, {})))
        else:
            assert stale.startswith("stale")


def test_only_a_starter_may_carry_the_next_sessions_number():
    assert reduce(Status(), Event("wake_word", {"session": 1})).session == 1
    assert "not started" in reduce(status_in("thinking"), Event("reply_ready", {"session": 6}))


def test_recovering_one_fault_does_not_clear_another():
    status = Status()
    for name in ("a", "b", "a"):
        status = reduce(status, Event("fault", {"name": name}))
    status = reduce(status, Event("recovered", {"name": "a"}))
    assert (status.state, status.faults) == ("error", ("b",))
    assert reduce(status, Event("recovered", {"name": "a"})) == "no such fault is open"
    assert reduce(status, Event("recovered", {"name": "b"})).state == "idle"
    assert reduce(status, Event("reset", {})).faults == ()


def test_open_faults_are_bounded():
    full = Status(state="error", faults=tuple(map(str, range(MAX_FAULTS))))
    assert "already open" in reduce(full, Event("fault", {"name": "one more"}))
