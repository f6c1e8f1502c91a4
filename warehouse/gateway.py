"""The one way to read a build, limited to what a user may see."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from warehouse import annotation_rows, builds, catalogue, purchase_rows, sql, sql_files
from warehouse.builds import Build
from warehouse.catalogue import kept
from warehouse.catalogue.kept import KeptColumn
from warehouse.metrics.columns import Column
from warehouse.metrics.dimensions import (
    DIMENSIONS,
    INBOUND_DIMENSIONS,
    INTERNAL_COLUMNS,
    PRODUCTS,
    UNKNOWN,
    Dimension,
    Level,
)
from warehouse.periods import Span
from warehouse.readers import Reader
from warehouse.sql_files import Model
from warehouse.state_rows import Snapshot
from workspace.accounts import Account
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.home import Workspace

OWNER_COLUMNS = ("client_id", "organization_id")
# Without an owner, yet nobody's data: the moment of the build, the calendar and some settings.
SHARED_TABLES = ("int_clock", "int_calendar", "set_stock", "set_reasons")
# What an inbound order has as its supplier if its rows name none, or several.
NOT_ONE_SUPPLIER = (UNKNOWN, kept.MULTIPLE)
EXPORTED_WITH_KEPT = ("orders_enriched", "mart_order_outcomes")


class NotBuilt(Refused):
    """The workspace has no build that this version can read."""


@dataclass(frozen=True, eq=False)
class Gateway:
    workspace: Workspace
    # With the builds of both directions.
    published: Build
    clients: tuple[str, ...]
    reader: Reader
    noted: Snapshot
    drafted: Snapshot
    # By the calendar, whatever the data reaches to.
    calendar_day: date
    direction: Direction = Direction.OUTBOUND

    @classmethod
    def open(cls, workspace: Workspace, account: Account | None = None) -> "Gateway":
        """Opens the published build, limited to what the account may see.

        Without an account it shows everything, as to whoever can read the folder anyway. The build
        stays readable until the end of the `with`, or until the gateway is let go of.
        """
        reader = Reader(workspace)
        if reader.build is None:
            reader.leave()
            raise NotBuilt(
                "The figures must be built first, as in a new workspace, after an upgrade or if a "
                "built file is damaged. Run `orderlens refresh`."
            )
        build, clients = reader.build, account.clients if account else ()
        noted = annotation_rows.ANNOTATIONS.snapshot(workspace, build.is_sample)
        drafted = purchase_rows.DRAFT_EDITS.snapshot(workspace, build.is_sample)
        today = datetime.now(ZoneInfo(build.zone)).date()
        return cls(workspace, build, clients, reader, noted, drafted, today)

    def limited_to(self, client: str) -> "Gateway":
        """Returns the gateway of a viewer of one client, readable for as long as this one is."""
        if client == UNKNOWN or (self.clients and client not in self.clients):
            raise Refused(f"There is no client {client}.")
        return replace(self, clients=(client,))

    def limited_to_clients_of(self, supplier: str) -> "Gateway | None":
        """Returns the inbound gateway of a viewer of the clients whom a supplier delivers for.

        It hides what no outsider may see, also where the orders have no client. It still has those
        clients' other suppliers. It is None if the user sees no order from this one.
        """
        inbound = self.facing(Direction.INBOUND)
        found = inbound.query(
            """select distinct client_id from mart_order_dimensions
            where supplier_id = getvariable('supplier') order by client_id""",
            {"supplier": supplier},
        ).fetchall()
        if not found or supplier in NOT_ONE_SUPPLIER:
            return None
        return replace(inbound, clients=tuple(client for (client,) in found))

    def facing(self, direction: Direction | None) -> "Gateway":
        """Returns the gateway to one direction's orders, readable for as long as this one is."""
        if direction is None or direction is self.direction:
            return self
        return replace(self, direction=direction)

    @property
    def is_inbound(self) -> bool:
        return self.direction is Direction.INBOUND

    @property
    def build(self) -> Build:
        """The build of this direction. Without inbound orders, the other lends its columns."""
        return (self.is_inbound and self.published.inbound) or self.published

    def __enter__(self) -> "Gateway":
        return self

    def __exit__(self, *_error: object) -> None:
        self.reader.leave()

    @cached_property
    def view_key(self) -> tuple[object, ...]:
        """A cache key, which is equal for gateways that give equal answers."""
        files = hashlib.sha256(repr(self.build.files).encode()).digest()
        labels = tuple((each.name, each.label) for each in self._own_columns)
        seen = (self.direction, self.clients, labels, self.noted, self.drafted, self.calendar_day)
        return (self.workspace.root, files, self.build.zone, *seen)

    @property
    def kept(self) -> list[KeptColumn]:
        """The user's own columns of text, as far as this user may see them."""
        return [each for each in self._own_columns if not each.is_amount]

    @property
    def amounts(self) -> list[KeptColumn]:
        """The user's own amounts, as far as this user may see them."""
        return [each for each in self._own_columns if each.is_amount]

    @property
    def _own_columns(self) -> list[KeptColumn]:
        return [each for each in self.build.kept if each.is_shared or not self.clients]

    @cached_property
    def dimensions(self) -> dict[str, Dimension]:
        """What this user may split and filter by."""
        declared = DIMENSIONS | INBOUND_DIMENSIONS if self.is_inbound else DIMENSIONS
        built_in = {
            name: each for name, each in declared.items() if not (each.is_internal and self.clients)
        }
        return built_in | {each.name: each.dimension for each in self.kept}

    @cached_property
    def columns(self) -> dict[str, Column]:
        return catalogue.columns(self.direction) | self.dimensions

    def __hash__(self) -> int:
        return hash(self.view_key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gateway) and self.view_key == other.view_key

    def query(
        self, text: str, values: Mapping[str, object] | None = None, days: Span | None = None
    ) -> sql.Relation:
        """Runs a query on what this user may see. Values reach it through getvariable().

        With `days`, it may lack the orders that are not due and have nothing happen on any of them.
        """
        return self.connection_for(text, values, days).sql(text)

    def connection_for(
        self, text: str, values: Mapping[str, object] | None, days: Span | None
    ) -> sql.Connection:
        """Makes a connection that has the views and variables which this query needs."""
        connection, statements = sql.connect(self.build.zone), []
        # These change between refreshes.
        views = annotation_rows.tables(self.noted.rows(connection), self.clients, self.direction)
        views["draft_edits"] = purchase_rows.edits_of(self.drafted.rows(connection), self.clients)
        views["today"] = f"select date '{self.calendar_day}' as today"
        partitions = self.build.partitions_within(*days) if days else None
        for name in sql_files.with_all_they_read(sql_files.tables_in(text)):
            model = sql_files.models().get(name)
            if model and model.is_view:
                sql.share_view(name, model.text)
            # Whatever holds rows belongs to this connection alone, so no other user can reach it.
            elif model:
                statements.append(sql.temp_view(name, self._rows(model, partitions)))
            elif name in views:
                statements.append(sql.temp_view(name, views[name]))
        connection.execute(" ".join(["set session parquet_metadata_cache = true;", *statements]))
        for name, value in (values or {}).items():
            connection.execute(f"set variable {name} = ?", [value])
        return connection

    def _rows(self, model: Model, partitions: Sequence[int] | None) -> str:
        """SQL for a stored model, with only these clients' rows."""
        name = model.name
        if name in self.build.skipped:
            return self.build.skipped[name]
        files = self.build.files[name]
        if partitions and model.is_per_order:
            files = [files[partition] for partition in partitions]
        folder = builds.folder(self.workspace)
        rows = sql.read_parquet(*(folder / file for file in files))
        if name in SHARED_TABLES:
            return rows
        if self.build.direction is not self.direction:
            return f"{rows} where false"
        if not self.clients:
            return rows
        columns = _columns_of(folder / files[0])
        owner = next((column for column in OWNER_COLUMNS if column in columns), None)
        clients = sql.listed(map(sql.literal, self.clients))
        shown = sql.listed(
            (f"null::{kind} as " if self._is_private(name, column, kind) else "")
            + sql.identifier(column)
            for column, kind in columns.items()
        )
        visible = f"{owner} in ({clients})" if owner else "false"
        if name == kept.AMOUNTS_MART:
            shared = sql.listed(sql.literal(each.name) for each in self.amounts)
            visible += f" and amount in ({shared or 'null'})"
        return f"select {shown} {rows} where {visible}"

    def _is_private(self, model: str, column: str, kind: str) -> bool:
        if model == kept.AMOUNTS_MART:
            # It has only the rows of shared amounts.
            return False
        # Amounts are the only decimals, and inbound ones tell what was paid to a supplier.
        if column in INTERNAL_COLUMNS or (self.is_inbound and kind.startswith("DECIMAL")):
            return True
        if column.startswith(kept.PREFIX):
            return column not in (kept.MARKER, *(each.stored_as for each in self._own_columns))
        return model == PRODUCTS and column in DIMENSIONS and not DIMENSIONS[column].is_shared

    def model(self, name: str) -> sql.Relation:
        return self.query(f"{self.model_sql(name)} order by all")

    def model_sql(self, name: str) -> str:
        """Returns the query for a public model, with the custom columns that this user may see."""
        if name not in sql_files.exported_models():
            names = ", ".join(sql_files.exported_models())
            raise Refused(f"There is no model {name}. Choose from: {names}.")
        own = "columns(lambda name: name <> 'order_key' and not prefix(name, 'kept_'))"
        of_orders = [each.name for each in self.kept if Level.ORDER in each.dimension.levels]
        if name not in EXPORTED_WITH_KEPT or not of_orders:
            return f"select {own} from {name}"
        columns = sql.listed(
            f"{kept.stored_as(each)} as {sql.identifier(each)}" for each in of_orders
        )
        return f"""select {own}, {columns} from {name}
            left join (select * exclude (client_id) from {kept.ORDERS_MART}) using (order_key)"""

    @cached_property
    def now(self) -> datetime:
        """The latest Now that the user may see."""
        if not self.clients:
            return self.build.now
        moment: datetime = self.query("from mart_now").fetchall()[0][0]
        return moment

    @property
    def has_fines(self) -> bool:
        """Whether any terms set a fine, as far as this user may know."""
        return not self.clients and "int_order_fines" not in self.build.skipped

    @property
    def has_charges(self) -> bool:
        return not self.clients and "int_order_charges" not in self.build.skipped

    @property
    def check_results(self) -> list[builds.CheckResult]:
        return [] if self.clients else self.published.check_results


@lru_cache(maxsize=2000)
def _columns_of(file: Path) -> dict[str, str]:
    """Each column of a file, with its type."""
    with sql.connect() as connection:
        table = connection.sql(sql.read_parquet(file))
        return dict(zip(table.columns, map(str, table.types), strict=True))
