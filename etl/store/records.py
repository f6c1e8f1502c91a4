"""What is stored about an import beside its rows. A field that came later has a default."""

import hashlib
import os
from collections.abc import Collection
from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from etl.problems import FileWarning, WarningKind
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import DATASETS
from warehouse.catalogue.fields import FIELDS
from workspace.directions import Direction
from workspace.home import FORMAT_VERSION

# Questions that `add` also has an option for.
OWN_OPTIONS = ("sheet", "date_order", "decimal")
# Before a table's name: the row numbers that an import leaves out of the one that it builds on.
DROPPED = "dropped_"
FORMER_ROWS = "former_rows"
# A filter names a customer by this, the fingerprint of the secret, a colon and the hash.
HASHED = "hashed:"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class RowFilter(BaseModel):
    """Keeps the rows whose cell is one of the values, or drops them. `*` is any characters."""

    column: str
    values: list[str]
    keeps: bool

    @property
    def texts(self) -> list[str]:
        """The values that are no hashes."""
        return [value for value in self.values if not value.startswith(HASHED)]

    @property
    def hashes(self) -> dict[str, list[str]]:
        """The hashes of the customers that it names, by the fingerprint of their secret."""
        found: dict[str, list[str]] = {}
        for value in [value for value in self.values if value.startswith(HASHED)]:
            fingerprint, _, hashed = value.removeprefix(HASHED).partition(":")
            found.setdefault(fingerprint, []).append(hashed)
        return found


class RepeatedTotal(BaseModel):
    """A column that has a product's total on each of its rows, and the one that adds up to it."""

    column: str
    parts: str
    # Rows that agree in these columns, and in the total, share that total.
    key: list[str]


class Per(StrEnum):
    """What has an amount of its own. The rows of one order, or of one line, only repeat it."""

    ORDER = auto()
    LINE = auto()
    ROW = auto()


class Summed(BaseModel):
    """A column that is one of the user's own amounts. What is empty is still to be worked out."""

    name: str = ""
    per: Per | None = None
    factor: float | None = None


class ImportConfig(BaseModel):
    """How a file is imported. In a request, what is empty is still to be worked out."""

    dataset: str | None = None
    mapping: dict[str, list[str]] = {}
    # Only in a request: the columns that are to fill no field, whatever would be suggested.
    unused: list[str] = Field(default=[], exclude=True)
    # Only in a request: somebody looks the mapping over, so close matches are mapped too.
    takes_close_matches: bool = Field(default=False, exclude=True)
    constants: dict[str, str] = {}
    sheet: str | None = None
    encoding: str | None = None
    has_header: bool | None = None
    filters: list[RowFilter] | None = None
    # The columns whose empty cells take the value above them.
    fill_down: list[str] | None = None
    # For each column that is kept, its name. In a request, an empty name is still to be given,
    # and None stops keeping the column.
    kept: dict[str, str | None] | None = None
    # The columns that are added up. In a request, None stops adding one up.
    summed: dict[str, Summed | None] = {}
    # The file gives its amounts to the orders of other files, and makes no order of its own.
    is_invoice: bool = False
    # By field and word, in any case: what a status means, or what a flag or a number is.
    words: dict[str, dict[str, str]] = {}
    # By field: what its column's numbers are multiplied by, such as 0.01 for cents.
    scales: dict[str, float] = {}
    # Kept with the layout, because a later file may be too short or too untidy to show them.
    repeated_totals: list[RepeatedTotal] = []
    date_order: str | None = None
    decimal: str | None = None
    # The columns that could each give the revenue, with the field that each would fill. Their
    # totals have agreed so far, and the first file in which they differ is asked about.
    rival_amounts: dict[str, str] = {}
    # The column of the value, while no file has shown whether it is the order's or the line's.
    undecided_value: str | None = None
    # By the question's name. Those in OWN_OPTIONS have the fields above.
    answers: dict[str, str] = {}

    @property
    def layout(self) -> tuple[object, ...]:
        """What a later file of the same kind takes over."""
        shaping = (self.filters or [], self.fill_down or [])
        return (self.mapping, *shaping, self.kept_names, self.amounts, self.factors)

    @property
    def factors(self) -> dict[str, float]:
        """The scales that change a number."""
        return {name: factor for name, factor in self.scales.items() if factor != 1}

    @property
    def columns(self) -> set[str]:
        """The columns of the file that are mapped, filtered by or filled down."""
        mapped = {column for columns in self.mapping.values() for column in columns}
        return mapped | {each.column for each in self.filters or []} | set(self.fill_down or [])

    @property
    def read_in_place(self) -> dict[str, str]:
        """The columns that are read in place of a mapped total, each with that total."""
        if self.answers.get("repeated_totals") != "once":
            return {}
        totals = self.repeated_totals
        return {each.parts: each.column for each in totals if each.column in self.columns}

    @property
    def kept_names(self) -> dict[str, str]:
        return {column: name for column, name in (self.kept or {}).items() if name}

    @property
    def amounts(self) -> dict[str, Summed]:
        return {column: each for column, each in self.summed.items() if each}

    @property
    def amount_names(self) -> dict[str, str]:
        return {column: each.name for column, each in self.amounts.items()}

    @property
    def custom_names(self) -> dict[str, str]:
        """The columns that are kept or added up, each with its name."""
        return self.kept_names | self.amount_names

    @property
    def kept_columns(self) -> list[str]:
        """The kept columns and the amounts, named as the import's tables have them."""
        if not (self.kept or self.summed):
            return []
        amounts = map(kept.amount_stored_as, self.amount_names.values())
        return [*map(kept.stored_as, self.kept_names.values()), *amounts]

    def source_of(self, field: str) -> str:
        """What to call a field in a note: by its columns, or else by its label."""
        return " + ".join(self.mapping.get(field, [])) or FIELDS[field].label

    def pinned(self, header: list[str]) -> "ImportConfig":
        """A request to read in just this way, whatever would be suggested or remembered."""
        unmapped: dict[str, list[str]] = {name: [] for name in DATASETS[str(self.dataset)].fields}
        unscaled = {name: 1.0 for name in self.mapping if FIELDS[name].kind.can_be_scaled}
        changes = {
            "mapping": unmapped | self.mapping,
            "kept": {column: self.kept_names.get(column) for column in header},
            "summed": {column: self.summed.get(column) for column in header},
            "filters": self.filters or [],
            "fill_down": self.fill_down or [],
            "scales": unscaled | self.scales,
        }
        return self.model_copy(update=changes)

    def answer(self, question: str, choice: str) -> None:
        if question in OWN_OPTIONS:
            setattr(self, question, choice)
        else:
            self.answers[question] = choice

    def answer_to(self, question: str) -> str | None:
        return getattr(self, question) if question in OWN_OPTIONS else self.answers.get(question)


class Checksum(BaseModel):
    """The size, time and hash of a stored file as it was written."""

    size: int
    saved_ns: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Checksum":
        status = path.stat()
        return cls(size=status.st_size, saved_ns=status.st_mtime_ns, sha256=digest(path))

    def fits(self, path: str) -> bool:
        """Whether the file is unchanged.

        Only a file that has been written to or copied since is read again.
        """
        try:
            status = os.stat(path)  # noqa: PTH116
            is_untouched = (status.st_size, status.st_mtime_ns) == (self.size, self.saved_ns)
            return is_untouched or digest(Path(path)) == self.sha256
        except OSError:
            return False


class Precedence(BaseModel):
    """Which stored values an import leaves alone, beyond those that no import may take back."""

    # All values of the imports that are more current.
    is_older: bool = False
    # All values of these imports, although they are not more current.
    yields_to: list[int] = []
    # When each source had last been pulled, which is how current its values were.
    pulled_at: dict[str, datetime] = {}
    # The sources that were not paused.
    live_sources: list[str] = []


class Import(BaseModel):
    version: int = FORMAT_VERSION
    import_id: int
    dataset: str
    file: str
    sha256: str
    header: list[str]
    reading: ImportConfig
    source_system: str
    # The fields stored for each dataset. A file of orders with their lines fills two.
    tables: dict[str, list[str]]
    rows: int
    skipped_rows: int
    added_at: datetime
    added_by: str
    seals: dict[str, Checksum] = {}
    notes: list[FileWarning] = []
    # The fields in which it has an id such as 7.0, or letters that are apart from their accents.
    odd_fields: list[str] | None = None
    # The fingerprint of the secret that its customers are hashed with, if it has any.
    customer_secret: str | None = None
    other_sheets: list[str] = []
    # The imports of the same file that this one corrects.
    replaces: list[int] = []
    # It is merged before this import and not last, and after those that it takes along. Only a
    # correction is, and in format 2 an older export.
    merged_before: int | None = None
    takes_along: list[int] = []
    # Without one, all its values replace the stored ones, as after `undo`. See conflicts/.
    precedence: Precedence | None = None
    # The other layouts that its answer to `behind` is remembered for.
    answered_for: list[int] = []
    # A more current file of its layout was stored before it.
    is_backfill: bool = False
    # The sources whose values it replaced, by being more current than their last pull.
    outdates: list[str] = []
    # Clients whose orders it put into a company of their own.
    separated_clients: list[str] = []
    # Its sales add to the days that are stored, and do not replace them.
    adds_to_days: bool = False
    # Its units sent add to those of the stored lines.
    adds_deliveries: bool = False
    # The source that it was pulled from.
    source: str | None = None
    # How many orders its source no longer gives, if it has a new list of them.
    missing_orders: int | None = None
    # The earliest event that the pull fetched, whether or not it had changed.
    first_event_at: datetime | None = None
    # Of an inbound file that has arrivals and no promises: its first and last arrival, as written.
    received_between: tuple[datetime, datetime] | None = None
    # Of an import of format 1 or 2: its returns are no longer among its orders and lines.
    has_returns_apart: bool = False
    # How many such rows there were. The table FORMER_ROWS has them with all their columns.
    former_rows: int = 0
    # How often its rows were rewritten, as to delete a kept column.
    revision: int = 0
    # It has this earlier import's rows too, apart from those that it lists as dropped.
    builds_on: int | None = None
    # How often it took over the rows of the import that it built on, as that was removed. That
    # leaves its rows as they were, and so is no part of its identity.
    takeovers: int = 0
    # Its place in the order of merging, from 1. The log works this out.
    position: int = Field(default=0, exclude=True)

    @cached_property
    def identity(self) -> str:
        """What tells this import from one of the same number in the sample or a backup."""
        return f"{self.import_id} {self.sha256[:16]} {self.added_at.timestamp()} {self.revision}"

    @property
    def direction(self) -> Direction:
        return DATASETS[self.dataset].direction

    @property
    def table(self) -> str:
        """The one of its tables that has its own dataset's rows."""
        return DATASETS[self.dataset].table

    def revised(self, **changes: object) -> "Import":
        """A copy to change and to give to `Log.revise`."""
        return Import.model_validate(self.model_dump() | changes)

    @property
    def kept_columns(self) -> list[str]:
        return self.reading.kept_columns

    def kept_in(self, table: str) -> list[str]:
        """The kept columns that one of its tables has. A count's are not its products'."""
        has_owner = self.kept_columns and table in kept.OWNERS
        if has_owner and kept.OWNERS[table][0] == kept.OWNERS[self.dataset][0]:
            return self.kept_columns
        return []

    @property
    def lists_all_open(self) -> bool:
        return self.reading.answers.get("missing_orders") == "finished"

    def file_of(self, table: str) -> str:
        """Returns the name of a table's file.

        A file that is written again gets a new name, so that the record's rename decides.
        """
        if table in self.tables:
            rewrites = self.revision + self.takeovers
        elif table == FORMER_ROWS:
            rewrites = self.revision
        else:
            rewrites = self.takeovers if table.startswith(DROPPED) else 0
        return f"{table}-{rewrites}.parquet" if rewrites else f"{table}.parquet"

    @property
    def title(self) -> str:
        return f"{self.file} (import {self.import_id})"

    def warnings(self, sheets_read: Collection[str | None] = ()) -> list[FileWarning]:
        """Returns the import's warnings, with one on the sheets that no import has read."""
        unread = [name for name in self.other_sheets if name not in sheets_read]
        if not unread:
            return self.notes
        facts = f"Other sheets are not read: {', '.join(unread)}. Add each on its own."
        return [*self.notes, FileWarning(WarningKind.OTHER_SHEETS, facts)]

    def warn(self, kind: WarningKind, facts: str) -> None:
        self.notes.append(FileWarning(kind, facts))

    def added_in(self, zone: str) -> datetime:
        return self.added_at.astimezone(ZoneInfo(zone)).replace(tzinfo=None, microsecond=0)
