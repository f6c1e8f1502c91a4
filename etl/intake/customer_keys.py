"""Puts a hash in the place of each customer's e-mail address or number.

That is done in the table `cells` itself, so no later stage, note, question or skipped row can
repeat what the file said.
"""

import hashlib
import re

from etl.intake import custom_columns
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.problems import Action, FileWarning, Remedy, WarningKind, refusal
from etl.readers.cells import Cells
from etl.store import customer_secret
from etl.store.log import Log
from etl.store.records import HASHED, ImportConfig, RowFilter
from warehouse import sql
from warehouse.catalogue.datasets import CUSTOMER
from workspace.errors import Refused
from workspace.plurals import counted

ADDRESS = r"[^\s@*]+@[^\s@*]+\.[^\s@*]+"
MOST = 0.5
ONLY_A_HASH = "is stored only as a hash"
# HMAC fills its key up to one block of SHA-256, and makes two keys of it with these bytes.
BLOCK_BYTES, PADS = 64, {"inner_key": 0x36, "outer_key": 0x5C}


def column_of(import_config: ImportConfig) -> str | None:
    return next(iter(import_config.mapping.get(CUSTOMER, [])), None)


def prepare(log: Log, cells: Cells) -> str:
    """Gives the macro `customer_hash` its secret, and returns that secret's fingerprint."""
    secret = customer_secret.get(log)
    key = hashlib.sha256(secret.encode()).digest().ljust(BLOCK_BYTES, b"\0")
    for name, pad in PADS.items():
        cells.connection.execute(f"set variable {name} = ?", [bytes(byte ^ pad for byte in key)])
    return customer_secret.fingerprint(secret)


def prepare_for_filters(log: Log, cells: Cells, filters: list[RowFilter]) -> None:
    """Does the same if a filter names customers, and refuses one that can match nobody."""
    for each in filters:
        if each.hashes and each.hashes.keys() != {prepare(log, cells)}:
            raise Refused(
                f"The filter on {each.column} names customers who have been forgotten since. "
                "Give that filter again."
            )


def protected(log: Log, cells: Cells, import_config: ImportConfig) -> ImportConfig:
    """Returns an import config that holds no customer, and stores none as it is written.

    Its filters name customers by their hashes, and their column is no longer kept.
    """
    column = column_of(import_config)
    if column is None:
        return import_config
    kept = import_config.kept and {
        name: each for name, each in import_config.kept.items() if name != column
    }
    filters = import_config.filters and [
        _with_hashes(log, cells, each, each.column == column) for each in import_config.filters
    ]
    return import_config.model_copy(update={"kept": kept, "filters": filters})


def _with_hashes(log: Log, cells: Cells, row_filter: RowFilter, is_on_key: bool) -> RowFilter:
    def hidden(value: str) -> str:
        is_customer = is_on_key or re.fullmatch(ADDRESS, value)
        if not is_customer or "*" in value or value.startswith(HASHED):
            return value
        fingerprint = prepare(log, cells)
        hashed = sql.value(cells.connection, "select customer_hash(nfc_normalize(?))", [value])
        return f"{HASHED}{fingerprint}:{hashed}" if hashed else value

    return row_filter.model_copy(update={"values": list(map(hidden, row_filter.values))})


def refuse_other_uses(cells: Cells, import_config: ImportConfig, asked: ImportConfig) -> None:
    """Refuses a request that would store the customers as they are written."""
    if CUSTOMER in import_config.constants:
        raise refusal(
            f"The customer {ONLY_A_HASH}, so it cannot be set for all rows.",
            Remedy(Action.MAP, CUSTOMER),
        )
    column = column_of(import_config)
    others = {name: each for name, each in import_config.mapping.items() if name != CUSTOMER}
    uses = [f"fill {name} too" for name, columns in others.items() if column in columns]
    if column in custom_columns.asked_for(cells, asked):
        uses.append("be kept too")
    if column in import_config.amounts:
        uses.append("be added up")
    if uses:
        raise refusal(
            f"{column} holds the customer, which {ONLY_A_HASH}, so it cannot {uses[0]}.",
            Remedy(Action.UNMAP, CUSTOMER, "if you want it stored as it is written"),
        )


def hide(log: Log, cells: Cells, import_config: ImportConfig) -> list[FileWarning]:
    """Hashes the column of customers, and their addresses wherever else they stand."""
    column = column_of(import_config)
    if column is None:
        return []
    prepare(log, cells)
    connection, key = cells.connection, cells.column(column)
    spoilt = sql.value(connection, f"select count(*) from {DATA_ROWS} and is_spoilt_id({key})")
    ids = [columns[0] for name, columns in import_config.mapping.items() if name.endswith("_id")]
    _hide_stray_addresses(cells, key, list(map(cells.column, ids)))
    connection.execute(f"update cells set {key} = customer_hash({key}) where {key} is not null")
    facts = (
        f"{column} is read as empty in {counted(spoilt, 'row')}, where a spreadsheet has rounded "
        "it or shows an error. Export it as text."
    )
    return [FileWarning(WarningKind.READ_AS_EMPTY, facts)] if spoilt else []


def _hide_stray_addresses(cells: Cells, key: str, ids: list[str]) -> None:
    """Hashes the addresses that have slipped into other columns, or are repeated there.

    Ids that are mostly addresses, as those of an event's users may be, lose only the customers'.
    """
    connection, others = cells.connection, [cell for cell in cells.columns if cell != key]
    shares = sql.listed(f"avg(contains({cell}, '@')::int)" for cell in others)
    for cell, share in zip(others, sql.row(connection, f"select {shares} from cells"), strict=True):
        if not share:
            continue
        is_hidden = f"regexp_matches({cell}, {sql.literal(ADDRESS)})"
        if cell in ids and share > MOST:
            is_hidden = f"customer_spelling({cell}) in (select customer_spelling({key}) from cells)"
        connection.execute(f"update cells set {cell} = customer_hash({cell}) where {is_hidden}")
