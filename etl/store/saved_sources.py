"""The sources that a refresh pulls from, and how the last pull of each went."""

import re
from datetime import date, datetime

from pydantic import BaseModel

from etl.problems import Problem, Question
from etl.store.records import ImportConfig
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.state.tables import Table


class Source(BaseModel):
    name: str
    # Without its password.
    url: str
    query: str
    since_column: str | None = None
    # Once it is saved this leaves nothing to suggest or to remember, so every pull is read alike.
    reading: ImportConfig = ImportConfig()
    skips_bad_rows: bool = False
    is_paused: bool = False

    def after_a_pull(self) -> "Source":
        """Returns the source without the answer that some orders have changed hands.

        That says nothing of the next ones, so it is asked again.
        """
        source = self.model_copy(deep=True)
        if source.reading.answers.get("other_client") == "move":
            del source.reading.answers["other_client"]
        return source

    @property
    def password_key(self) -> str:
        """The password's key.

        With the URL in it, a pull under way never sends a new password to the old server.
        """
        return f"source {self.name} at {self.url}"


class Basis(BaseModel):
    """What a cursor holds for.

    This changes when a pull is lost, the days begin at another hour, or a file outdates a pull.
    """

    pulls: int
    zone: str
    outdating_files: int = 0


class SyncState(BaseModel):
    """How a source's last pull went, and where the next goes on.

    If this is lost, the next pull asks for everything.
    """

    # When the last pull that went well began, what it fetched, and how much of that was stored.
    pulled_at: datetime | None = None
    rows: int = 0
    stored_rows: int = 0
    failure: Problem | None = None
    failing_since: datetime | None = None
    # Those about some of its orders, which do not stop the rest.
    questions: list[Question] = []
    # Those that have been answered since the last pull.
    answered: list[Question] = []
    # In words, what else the last whole pull lacked.
    lacking: str | None = None
    # Why the database could not give only the changes, when it was last asked for them.
    narrowing_failure: str | None = None
    # The last pull gave no order at all, and so does not count as one that went well.
    is_empty: bool = False
    # The last time that everything was fetched.
    whole_at: datetime | None = None
    # As the database names them.
    columns: list[str] = []
    # The highest value of the since column. It holds only while `basis` stays as it is.
    last_seen: date | int | None = None
    basis: Basis | None = None


SOURCES = Table("sources", Source)
_SYNC_STATES = Table("sync_states", SyncState, can_be_lost=True)


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w([\w .-]{0,48}\w)?", name):
        raise Refused("A source's name has up to 50 letters, digits, spaces, dots or dashes.")


def load(workspace: Workspace) -> dict[str, Source]:
    return SOURCES.load(workspace)


def replace(workspace: Workspace, source: Source) -> None:
    """Saves one source in the place of that of its name. The caller holds the data lock."""
    SOURCES.put(workspace, source.name, source)


def remove(workspace: Workspace, name: str) -> None:
    """Deletes a source and its sync state. The caller holds the data lock."""
    with workspace.state.transaction():
        SOURCES.delete(workspace, name)
        _SYNC_STATES.delete(workspace, name)


def sync_states(workspace: Workspace) -> dict[str, SyncState]:
    """Returns the sync state of each source."""
    stored = _SYNC_STATES.load(workspace)
    return {name: stored.get(name, SyncState()) for name in load(workspace)}


def active_sync_states(workspace: Workspace) -> dict[str, SyncState]:
    """Returns the sync state of each source that is not paused."""
    stored = _SYNC_STATES.load(workspace)
    active = [name for name, source in load(workspace).items() if not source.is_paused]
    return {name: stored.get(name, SyncState()) for name in active}


def last_pulls(workspace: Workspace) -> dict[str, datetime]:
    """When each source was last pulled with success."""
    return {name: each.pulled_at for name, each in sync_states(workspace).items() if each.pulled_at}


def set_sync_state(workspace: Workspace, name: str, sync_state: SyncState) -> None:
    """Saves a source's sync state. The caller holds the data lock."""
    _SYNC_STATES.put(workspace, name, sync_state)
