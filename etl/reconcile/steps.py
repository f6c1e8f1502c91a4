"""The steps of settling, in their order, and what they find that a file would do."""

from collections.abc import Mapping

from etl.intake import order_rows
from etl.reconcile import (
    changes,
    clients,
    corrections,
    further_deliveries,
    older_exports,
    open_lists,
    pulled_units,
    sales_days,
    vanished_orders,
)
from etl.reconcile.arrival import Arrival
from etl.store.order_keys import OF_ORDERS
from etl.store.records import OWN_OPTIONS
from warehouse.catalogue.datasets import LaterFile
from workspace.plurals import counted, some

MOST_NAMED = 5


def narrow_pull(arrival: Arrival, is_open_list: bool) -> bool:
    """Leaves of a pull what has changed and raises no question. True if it has any news."""
    is_of_orders = arrival.dataset.name in OF_ORDERS
    if is_of_orders:
        vanished_orders.find(arrival, is_open_list)
    pulled_units.narrow(arrival)
    if pulled_units.has_changed(arrival):
        clients.settle(arrival, {})
    has_new_list = is_of_orders and vanished_orders.complete(arrival)
    return has_new_list or pulled_units.has_changed(arrival)


def settle(arrival: Arrival, contested: Mapping[str, str]) -> dict[str, tuple[int, int]]:
    """Completes the record. Returns each dataset's counts of new and updating rows."""
    record = arrival.record
    if not arrival.pull:
        corrections.replace_earlier(arrival)
        clients.settle(arrival, contested)
    record.tables = order_rows.fields_of(arrival.tables)
    counts = {name: changes.count(arrival, name) for name in record.tables}
    if arrival.pull:
        _settle_pull(arrival)
    else:
        _settle_file(arrival)
    if arrival.dataset.later is LaterFile.REPLACES_SALES and "quantity" in arrival.fields:
        sales_days.settle(arrival)
    for question, choice in arrival.answers.settled:
        if question.name not in OWN_OPTIONS:
            record.reading.answers[question.name] = choice
    return counts


def _settle_file(arrival: Arrival) -> None:
    further_deliveries.settle(arrival)
    older_exports.settle(arrival)
    if "orders" in arrival.record.tables:
        open_lists.settle(arrival)


def _settle_pull(arrival: Arrival) -> None:
    """Reconciles a pull, where less is in doubt than in a file.

    A database says how things stand now, in whole orders and days.
    """
    older_exports.settle(arrival)
    if "orders" in arrival.record.tables and arrival.answers.given(open_lists.NAME) == "finished":
        open_lists.settle(arrival)


def effects(arrival: Arrival) -> list[str]:
    """What else the file does to what is stored, in sentences."""
    record = arrival.record
    found = [
        f"It replaces {each.title}, which is the same file read in another way."
        for each in arrival.imports
        if each.import_id in record.replaces and not arrival.pull
    ]
    found += [
        f"This file is also stored as {each.title}, with other rows. Remove that import if this "
        "one is to take its place."
        for each in corrections.with_other_filters(arrival)
    ]
    if arrival.pull and record.replaces:
        found.append(f"It replaces the {counted(len(record.replaces), 'earlier pull')}.")
    if codes := changes.dropped_codes(arrival):
        rules = counted(len(codes), "stored rule")
        named = some(codes, MOST_NAMED)
        found.append(f"A file of rules is the whole list, so {rules} will go: {named}.")
    if record.separated_clients:
        found.append(
            "Some numbers are kept apart in a company named after their client: "
            f"{some(record.separated_clients, MOST_NAMED)}."
        )
    return found
