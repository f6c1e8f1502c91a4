"""The one way to read a build, limited to what a user may see."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from zoneinfo import ZoneInfo

from warehouse import builds, notes, sql, sql_files
from warehouse.builds import Build
from warehouse.catalogue import COLUMNS, kept
from warehouse.catalogue.columns import Column
from warehouse.catalogue.dimensions import DIMENSIONS, PRODUCTS, UNKNOWN, Dimension, Level
from warehouse.catalogue.kept import KeptColumn
from warehouse.readers import Reader
from workspace.accounts import Account
from workspace.errors import Refused
from workspace.home import Home
from workspace.work_folders import WorkFolder

OWNER_COLUMNS = ("client_id", "organization_id")
# Without an owner, yet nobody's data: the moment of the build, the calendar and some settings.
SHARED_TABLES = ("int_clock", "int_calendar", "set_stock", "set_reasons")
EXPORTED_WITH_KEPT = ("orders_enriched", "mart_order_outcomes")


class NotBuilt(Refused):
    """There is no build that this version can read."""


@dataclass(frozen=True, eq=False)
class Gateway:
    home: Home
    build: Build
    clients: tuple[str, ...]
    reader: Reader
    noted: notes.Snapshot
    # By the calendar, whatever the data reaches to.
    calendar_day: date

    @classmethod
    def open(cls, home: Home, account: Account | None = None) -> "Gateway":
        """Without an account it shows everything, as to whoever can read the folder anyway.

        Its build stays readable until the end of its `with`, or until it is let go of.
        """
        reader = Reader(home)
        if reader.build is None:
            reader.leave()
            raise NotBuilt(
                "The figures must be built first, as in a new workspace, after an upgrade or if a "
                "built file is damaged. Run `orderlens refresh`."
            )
        build, clients = reader.build, account.clients if account else ()
        noted = notes.snapshot(notes.path(home, build.is_sample))
        return cls(home, build, clients, reader, noted, datetime.now(ZoneInfo(build.zone)).date())

    def limited_to(self, client: str) -> "Gateway":
        """What a viewer of this one client sees. It is readable for as long as this one is."""
        if client == UNKNOWN or (self.clients and client not in self.clients):
            raise Refused(f"There is no client {client}.")
        return replace(self, clients=(client,))

    def __enter__(self) -> "Gateway":
        return self

    def __exit__(self, *_error: object) -> None:
        self.reader.leave()

    @cached_property
    def view_key(self) -> tuple[object, ...]:
        """Equal for gateways that give equal answers."""
        return (*self._database_key, self.noted, self.calendar_day)

    @cached_property
    def _database_key(self) -> tuple[object, ...]:
        files = tuple(self.build.files.items())
        labels = tuple((each.name, each.label) for each in self.kept)
        return (builds.folder(self.home), files, self.build.zone, self.clients, labels)

    @property
    def kept(self) -> list[KeptColumn]:
        """The user's own columns, as far as this user may see them."""
        return [each for each in self.build.kept if each.is_shared or not self.clients]

    @cached_property
    def dimensions(self) -> dict[str, Dimension]:
        return DIMENSIONS | {each.name: each.dimension for each in self.kept}

    @cached_property
    def columns(self) -> dict[str, Column]:
        return COLUMNS | self.dimensions

    def __hash__(self) -> int:
        return hash(self.view_key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gateway) and self.view_key == other.view_key

    def query(self, text: str, values: Mapping[str, object] | None = None) -> sql.Relation:
        """Values reach the query through getvariable()."""
        cursor = _database(*self._database_key).cursor_for(text)
        # These change between refreshes, so they belong to the cursor and not to the database.
        live = self.noted.tables(self.clients)
        live["today"] = f"select date '{self.calendar_day}' as today"
        for name, rows in live.items():
            cursor.execute(f"create temp view {name} with (defer_binding) as {rows}")
        for name, value in (values or {}).items():
            cursor.execute(f"set variable {name} = ?", [value])
        return cursor.sql(text)

    def model(self, name: str) -> sql.Relation:
        if name not in sql_files.exported_models():
            names = ", ".join(sql_files.exported_models())
            raise Refused(f"There is no model {name}. Choose from: {names}.")
        own = "columns(lambda name: name <> 'order_key' and not prefix(name, 'kept_'))"
        of_orders = [each.name for each in self.kept if Level.ORDER in each.dimension.levels]
        if name not in EXPORTED_WITH_KEPT or not of_orders:
            return self.query(f"select {own} from {name} order by all")
        columns = sql.listed(
            f"{kept.stored_as(each)} as {sql.identifier(each)}" for each in of_orders
        )
        return self.query(f"""
            select {own}, {columns} from {name}
            left join (select * exclude (client_id) from {kept.ORDERS_MART}) using (order_key)
            order by all""")

    @cached_property
    def now(self) -> datetime:
        """The latest Now that the user may see."""
        if not self.clients:
            return self.build.now
        moment: datetime = self.query("from mart_now").fetchall()[0][0]
        return moment

    @property
    def check_results(self) -> list[builds.CheckResult]:
        return [] if self.clients else self.build.check_results


class _Database:
    """In memory, with a view for each model that holds only these clients' rows."""

    def __init__(
        self,
        folder: Path,
        files: dict[str, str],
        zone: str,
        clients: tuple[str, ...],
        kept_names: Collection[str],
    ) -> None:
        self._folder, self._files, self._clients = folder, files, clients
        self._visible_kept = {kept.MARKER, *map(kept.stored_as, kept_names)}
        self._exposed: set[str] = set()
        self._lock = Lock()
        self._spill = WorkFolder()
        self._connection = sql.connect(zone, self._spill.path)
        self._connection.execute("set global parquet_metadata_cache = true")

    def cursor_for(self, text: str) -> sql.Connection:
        # A connection that threads share can hand one caller another's rows.
        with self._lock:
            self._expose(sql_files.tables_in(text))
            cursor = self._connection.cursor()
        cursor.execute("set enable_progress_bar = false")
        return cursor

    def _expose(self, names: tuple[str, ...]) -> None:
        models = sql_files.models()
        for name in names:
            if name not in models or name in self._exposed:
                continue
            if models[name].is_view:
                self._expose(models[name].reads)
            rows = models[name].text if models[name].is_view else self._limited(name)
            sql.create_view(self._connection, name, rows)
            self._exposed.add(name)

    def _limited(self, name: str) -> str:
        rows = sql.read_parquet(self._folder / self._files[name])
        if not self._clients or name in SHARED_TABLES:
            return rows
        columns = self._connection.sql(rows).columns
        owner = next((column for column in OWNER_COLUMNS if column in columns), None)
        clients = sql.listed(map(sql.literal, self._clients))
        shown = sql.listed(
            ("null::varchar as " if self._is_private(name, column) else "") + sql.identifier(column)
            for column in columns
        )
        return f"select {shown} {rows} where {f'{owner} in ({clients})' if owner else 'false'}"

    def _is_private(self, model: str, column: str) -> bool:
        if column.startswith(kept.PREFIX):
            return column not in self._visible_kept
        return model == PRODUCTS and column in DIMENSIONS and not DIMENSIONS[column].is_shared


@lru_cache(maxsize=32)
def _database(
    folder: Path,
    files: tuple[tuple[str, str], ...],
    zone: str,
    clients: tuple[str, ...],
    labels: tuple[tuple[str, str], ...],
) -> _Database:
    return _Database(folder, dict(files), zone, clients, dict(labels).keys())
