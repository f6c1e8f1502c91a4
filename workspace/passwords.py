"""Passwords and webhook addresses for other systems, in one file that only the owner can read.

They are kept apart from the settings, which get copied into tickets and repositories.
"""

import json

from pydantic import TypeAdapter

from workspace import durable
from workspace.home import Workspace

FILE_NAME = "passwords.json"
_FILE = TypeAdapter(dict[str, str])


def get(workspace: Workspace, key: str) -> str | None:
    return _load(workspace).get(key)


def keep(workspace: Workspace, key: str, password: str | None) -> None:
    """Stores a password under its key. None forgets it."""
    with workspace.state.transaction():
        kept = {name: each for name, each in (_load(workspace) | {key: password}).items() if each}
        durable.write_text(workspace.root / FILE_NAME, json.dumps(kept, indent=2))


def without(password: str | None, text: str) -> str:
    """Hides a password in what another system says, as it may quote what it was sent."""
    return text.replace(password, "***") if password else text


def _load(workspace: Workspace) -> dict[str, str]:
    return durable.read_or(workspace.root / FILE_NAME, _FILE, {})
