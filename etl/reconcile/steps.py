"""The steps of reconciling, in their order, and what they find that a file would do."""

from collections.abc import Mapping

from etl.intake import order_rows
from etl.reconcile import (
    arrivals,
    changed_keys,
    changes,
    clients,
    corrections,
    further_deliveries,
    invoice_notes,
    older_exports,
    open_lists,
    outdated_rows,
    partial_counts,
    sales_days,
    vanished_orders,
    voided_sales,
)
from etl.reconcile.batch import Batch
from etl.store.records import OWN_OPTIONS
from warehouse.catalogue.datasets import LaterFile
from workspace.plurals import counted, some

MOST_NAMED = 5


def narrow_pull(batch: Batch, is_open_list: bool) -> bool:
    """Leaves of a pull what has changed and raises no question. True if it has any news."""
    is_of_orders = "order_id" in batch.fields
    if is_of_orders:
        vanished_orders.find(batch, is_open_list)
    changed_keys.narrow(batch)
    if changed_keys.has_changed(batch):
        clients.reconcile(batch, {})
    has_new_list = is_of_orders and vanished_orders.complete(batch)
    return has_new_list or changed_keys.has_changed(batch)


def reconcile(batch: Batch, contested: Mapping[str, str]) -> dict[str, tuple[int, int]]:
    """Completes the record. Returns each dataset's counts of new and updating rows."""
    record = batch.record
    if not batch.pull:
        corrections.replace_earlier(batch)
        clients.reconcile(batch, contested)
        voided_sales.take_back(batch)
        voided_sales.warn_of_orders(batch)
    arrivals.record_span(batch)
    arrivals.warn_of_incoming_stock(batch)
    record.tables = order_rows.fields_of(batch.tables)
    counts = {name: changes.count(batch, name) for name in record.tables}
    if batch.pull:
        _reconcile_pull(batch)
    else:
        _reconcile_file(batch)
    if batch.dataset.later is LaterFile.REPLACES_SALES and "quantity" in batch.fields:
        sales_days.reconcile(batch)
    for question, choice in batch.answers.answered:
        if question.name not in OWN_OPTIONS:
            record.reading.answers[question.name] = choice
    return counts


def _reconcile_file(batch: Batch) -> None:
    further_deliveries.reconcile(batch)
    older_exports.reconcile(batch)
    if batch.dataset.name == partial_counts.COUNTS:
        partial_counts.warn_of_lost_stock(batch)
    outdated_rows.warn(batch)
    invoice_notes.write(batch)
    # A file of nothing but returns is no list of open orders.
    if "orders" in batch.record.tables and batch.rows.count:
        open_lists.reconcile(batch)


def _reconcile_pull(batch: Batch) -> None:
    """Reconciles a pull, where less is in doubt than in a file.

    A database says how things stand now, in whole orders and days.
    """
    older_exports.reconcile(batch)
    if "orders" in batch.record.tables and batch.answers.given(open_lists.NAME) == "finished":
        open_lists.reconcile(batch)


def effects(batch: Batch) -> list[str]:
    """What else the file does to what is stored, in sentences."""
    record = batch.record
    found = [
        f"It replaces {each.title}, which is the same file read in another way."
        for each in batch.imports
        if each.import_id in record.replaces and not batch.pull
    ]
    found += [
        f"This file is also stored as {each.title}, with other rows. Remove that import if this "
        "one is to take its place."
        for each in corrections.with_other_filters(batch)
    ]
    if batch.pull and record.replaces:
        found.append(f"It replaces the {counted(len(record.replaces), 'earlier sync')}.")
    if codes := changes.dropped_codes(batch):
        rules = counted(len(codes), "stored rule")
        named = some(codes, MOST_NAMED)
        found.append(f"A file of rules is the whole list, so {rules} will go: {named}.")
    if dropped := changes.dropped_commissions(batch):
        commissions = counted(dropped, "stored commission")
        found.append(f"The file has no column of commissions, so {commissions} will go.")
    if record.separated_clients:
        found.append(
            "Some numbers are kept apart in a source system named after their client: "
            f"{some(record.separated_clients, MOST_NAMED)}."
        )
    return found
