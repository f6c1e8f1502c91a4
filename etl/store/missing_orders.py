"""The orders that their source no longer gives, and what becomes of them.

A pull stores its source's whole list of them whenever that changes. Nothing is taken out of the
merged tables, so an order is back as soon as it is off the list.
"""

from collections.abc import Sequence
from enum import StrEnum, auto

from etl.store import merge_keys, rollups, saved_sources
from etl.store.import_stats import NO_ORDERS
from etl.store.log import MISSING, Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import CHARGES, RETURNS, Dataset


class Fate(StrEnum):
    # Nobody has said what became of it, so it is not taken to be waiting or overdue.
    UNSURE = auto()
    DELETED = auto()
    KEPT = auto()


def latest_list(log: Log, pulls: Sequence[Import]) -> str:
    """SQL for a source's list, with each order's `fate`.

    An order `is_missing` if the query should still give it. Others are listed while a question
    about them is open.
    """
    if record := _with_latest_list(pulls):
        return log.rows(record, MISSING)
    return f"select *, true as is_missing, '' as fate from ({NO_ORDERS})"


def _with_latest_list(pulls: Sequence[Import]) -> Import | None:
    return next((each for each in reversed(pulls) if each.missing_orders is not None), None)


def given_by(connection: sql.Connection, log: Log, pulls: Sequence[Import]) -> str:
    """SQL for every order that a source's pulls have stored a row of."""
    return f"select distinct company_id, order_id from ({_pulled_orders(connection, log, pulls)})"


def clients_given_by(connection: sql.Connection, log: Log, pulls: Sequence[Import]) -> str | None:
    """SQL for each order with each client that the pulls have given it, if they name clients."""
    if not any(map(_names_clients, pulls)):
        return None
    return f"select distinct * from ({_pulled_orders(connection, log, pulls)})"


def _names_clients(record: Import) -> bool:
    return "client_id" in record.tables.get("orders", [])


def _pulled_orders(connection: sql.Connection, log: Log, pulls: Sequence[Import]) -> str:
    def orders_of(record: Import) -> str:
        client = "client_id" if _names_clients(record) else "null::varchar as client_id"
        rows = log.rows(record, next(iter(record.tables)))
        return f"select distinct company_id, order_id, {client} {rows}"

    return rollups.rows(connection, log, f"orders of {pulls[0].source}", pulls, orders_of)


class MissingOrders:
    """What the lists of all sources come to."""

    def __init__(self, connection: sql.Connection, log: Log, imports: Sequence[Import]) -> None:
        self._connection, self._log, self._imports = connection, log, imports
        self._pulls: dict[str, list[Import]] = {}
        for record in imports:
            if record.source:
                self._pulls.setdefault(record.source, []).append(record)
        # For each source that lacks any order, the pull that has its list.
        self._lists: dict[str, Import] = {}
        for source, pulls in self._pulls.items():
            if (listing := _with_latest_list(pulls)) and listing.missing_orders:
                self._lists[source] = listing

    @property
    def exist(self) -> bool:
        return bool(self._lists)

    def whole_orders(self, fate: Fate) -> str:
        """SQL for the orders with this fate, unless another source of orders still gives them."""
        of_orders = [name for name, pulls in self._pulls.items() if pulls[-1].table == "orders"]
        # Nobody will answer for a source that is paused or removed, and files speak in its place.
        answerable = (
            saved_sources.active_sync_states(self._log.workspace)
            if fate is Fate.UNSURE
            else of_orders
        )
        found = [NO_ORDERS]
        for source in [name for name in of_orders if name in self._lists and name in answerable]:
            elsewhere = [self._still_given(name) for name in of_orders if name != source]
            found.append(" except ".join([self._listed(source, fate), *elsewhere]))
        return " union ".join(f"({each})" for each in found)

    def deleted_rows(self, dataset: Dataset) -> dict[str, str]:
        """SQL for orders, by a condition on a merged table's rows under which those of them go.

        A source of lines or events deletes only the rows that it gave.
        """
        # A file of returns or charges still speaks for its own rows.
        with_order = {RETURNS: "is_among_orders", CHARGES: "false"}.get(dataset.name, "true")
        found = {with_order: self.whole_orders(Fate.DELETED)}
        for source, record in self._lists.items():
            if dataset.name in record.tables and dataset.name != "orders":
                filling = [each for each in self._imports if dataset.name in each.tables]
                positions = [each.position for each in self._pulls[source]]
                is_own = merge_keys.is_only_its_own(dataset, record, filling)
                condition = f"{is_own} and {sql.is_among('last_import', positions)}"
                found[condition] = self._listed(source, Fate.DELETED)
        return found

    def _listed(self, source: str, fate: Fate) -> str:
        listed = latest_list(self._log, self._pulls[source])
        return f"select company_id, order_id from ({listed}) where fate = '{fate}'"

    def _still_given(self, source: str) -> str:
        pulls = self._pulls[source]
        return f"""from ({given_by(self._connection, self._log, pulls)})
            anti join ({latest_list(self._log, pulls)}) using (company_id, order_id)"""
