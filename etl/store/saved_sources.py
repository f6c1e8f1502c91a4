"""The sources that a refresh pulls from, and how the last pull of each went."""

import re
from datetime import date, datetime

from pydantic import BaseModel, TypeAdapter, ValidationError

from etl.problems import Problem, Question
from etl.store.records import Reading
from workspace import durable
from workspace.errors import Refused
from workspace.home import Home

FILE_NAME, STANDINGS_FILE_NAME = "sources.json", "pulls.json"


class Source(BaseModel):
    name: str
    # Without its password.
    url: str
    query: str
    since_column: str | None = None
    # Once it is saved this leaves nothing to suggest or to remember, so every pull is read alike.
    reading: Reading = Reading()
    skips_bad_rows: bool = False
    is_paused: bool = False

    def after_a_pull(self) -> "Source":
        """That some orders changed hands says nothing of the next ones, so that is asked again."""
        source = self.model_copy(deep=True)
        if source.reading.answers.get("other_client") == "move":
            del source.reading.answers["other_client"]
        return source

    @property
    def password_key(self) -> str:
        """With the URL, so that a pull under way never sends a new password to the old server."""
        return f"source {self.name} at {self.url}"


class Basis(BaseModel):
    """Changes when a pull is lost, the days begin at another hour, or a file outdates a pull."""

    pulls: int
    zone: str
    outdating_files: int = 0


class Standing(BaseModel):
    """If this is lost, the next pull asks for everything."""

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


_FILE, _STANDINGS = TypeAdapter(dict[str, Source]), TypeAdapter(dict[str, Standing])


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w([\w .-]{0,48}\w)?", name):
        raise Refused("A source's name has up to 50 letters, digits, spaces, dots or dashes.")


def load(home: Home) -> dict[str, Source]:
    try:
        return _FILE.validate_json((home.root / FILE_NAME).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        raise Refused(
            f"{FILE_NAME} in the workspace is damaged. Restore it from a backup, or move it away "
            "and add the sources again."
        ) from error


def save(home: Home, sources: dict[str, Source]) -> None:
    """The caller holds the data lock."""
    durable.write_text(home.root / FILE_NAME, _FILE.dump_json(sources, indent=2).decode())


def replace(home: Home, source: Source) -> None:
    """The caller holds the data lock."""
    save(home, load(home) | {source.name: source})


def standings(home: Home) -> dict[str, Standing]:
    """For each source that there is."""
    stored = durable.read_or(home.root / STANDINGS_FILE_NAME, _STANDINGS, {})
    return {name: stored.get(name, Standing()) for name in load(home)}


def active_standings(home: Home) -> dict[str, Standing]:
    """For each source that is not paused."""
    sources = load(home)
    return {name: each for name, each in standings(home).items() if not sources[name].is_paused}


def last_pulls(home: Home) -> dict[str, datetime]:
    """When each source was last pulled with success."""
    return {name: each.pulled_at for name, each in standings(home).items() if each.pulled_at}


def set_standing(home: Home, name: str, standing: Standing) -> None:
    """The caller holds the data lock."""
    changed = standings(home) | {name: standing}
    durable.write_text(home.root / STANDINGS_FILE_NAME, _STANDINGS.dump_json(changed).decode())
