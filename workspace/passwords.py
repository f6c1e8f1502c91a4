"""Passwords and webhook addresses for other systems, in one file that only the owner can read.

They are kept apart from the settings, which get copied into tickets and repositories.
"""

import json

from pydantic import TypeAdapter

from workspace import durable
from workspace.home import Home

FILE_NAME = "passwords.json"
_FILE = TypeAdapter(dict[str, str])


def get(home: Home, key: str) -> str | None:
    return _load(home).get(key)


def keep(home: Home, key: str, password: str | None) -> None:
    """Stores a password under its key. None forgets it."""
    with home.state.transaction():
        kept = {name: each for name, each in (_load(home) | {key: password}).items() if each}
        durable.write_text(home.root / FILE_NAME, json.dumps(kept, indent=2))


def without(password: str | None, text: str) -> str:
    """Hides a password in what another system says, as it may quote what it was sent."""
    return text.replace(password, "***") if password else text


def _load(home: Home) -> dict[str, str]:
    return durable.read_or(home.root / FILE_NAME, _FILE, {})
