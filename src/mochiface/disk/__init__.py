"""Writes files so that a crash, a kill or a full disk never leaves half of a change."""

from mochiface.disk.changes import Change, changing, clear_leftovers, home_lock
from mochiface.disk.drafts import clear_drafts_beside, discard, draft_folder, temporary_folder
from mochiface.disk.files import digest_of, write_atomically

__all__ = [
    "Change",
    "changing",
    "clear_drafts_beside",
    "clear_leftovers",
    "digest_of",
    "discard",
    "draft_folder",
    "home_lock",
    "temporary_folder",
    "write_atomically",
]
