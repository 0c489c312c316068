"""Errors carry a code and a field, whichever check they come from."""

import pickle

import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.models.slots import DOWNLOADING, ModelSlot
from mochiface.problems import Problem, describe
from mochiface.runtime.warnings import Warnings


@pytest.mark.parametrize(
    ("changes", "code", "field", "values"),
    [
        ({"llm.url": "nowhere"}, "refused", "llm.url", {}),
        ({"hearing.pause_seconds": 9}, "too_high", "hearing.pause_seconds", {"limit": 5}),
        ({"llm.timeout_seconds": 0}, "too_low", "llm.timeout_seconds", {"inclusive": False}),
        ({"quiet_hours": "late"}, "must_be", "quiet_hours", {}),
    ],
)
def test_a_bad_setting_names_its_field(client, changes, code, field, values):
    version = client.get("/api/settings").json()["version"]
    problem = client.patch("/api/settings", json={"changes": changes, "version": version}).json()
    assert (problem["code"], problem["field"]) == (code, field)
    assert values.items() <= problem["values"].items()
    assert field in problem["detail"]
    assert field not in problem["reason"]
    assert "settings.toml" not in problem["reason"]


@pytest.mark.parametrize(
    ("content", "field"),
    [
        ({"reactions": {"touched": [{"seconds": -1}]}}, "reactions.touched[0].seconds"),
        ({"preset": "nonesuch"}, "preset"),
    ],
)
def test_saving_and_checking_a_file_name_the_same_field(client, content, field):
    content = {"name": "owl", **content}
    saved = client.put("/api/files/mode/owl", json={"content": content}).json()
    [checked] = client.post("/api/files/mode/owl/check", json={"content": content}).json()
    assert saved["field"] == checked["field"] == field
    assert saved["reason"] == checked["reason"]


def test_a_warning_about_a_model_that_is_on_its_way_goes_with_that_model_alone():
    slot, warnings = ModelSlot("llm", "small", DOWNLOADING), Warnings()
    slot.done_bytes, slot.total_bytes = 4, 100
    warnings.warn("reply", slot.excuse())
    assert "4%" not in describe(warnings.current()[0])["reason"]
    warnings.clear_about("voice")
    assert "4%" in warnings.current()[0]
    warnings.clear_about("llm")
    assert warnings.current() == []


def test_a_problem_comes_whole_from_a_worker():
    error = MochifaceError(Problem("Lower --fps.", "too_high", "fps", limit=50))
    assert describe(pickle.loads(pickle.dumps(error))) == describe(error)
    assert describe(error)["values"] == {"limit": 50}
