"""Puts a hash in the place of each customer's e-mail address or number.

That is done in the table `cells` itself, so no later stage, note, question or skipped row can
repeat what the file said.
"""

import hashlib
import re

from etl.intake import custom_columns
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.problems import HIDDEN_ADDRESS, Action, FileWarning, Remedy, WarningKind, refusal
from etl.readers.cells import Cells
from etl.store import customer_secret
from etl.store.log import Log
from etl.store.records import HASHED, ImportConfig, RowFilter
from warehouse import sql
from warehouse.catalogue.datasets import CUSTOMER
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.errors import Refused
from workspace.plurals import counted

ADDRESS = r"[^\s@*]+@[^\s@*]+\.[^\s@*]+"
# An address within a text, without the brackets and punctuation around it.
ADDRESS_IN_TEXT = r"[\pL\pN_][\pL\pN_.%+'-]*@[\pL\pN-]+(?:\.[\pL\pN-]+)+"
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
        uses.append("be a custom column too")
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
    warnings = _hide_in_other_columns(cells, column, import_config)
    connection.execute(f"update cells set {key} = customer_hash({key}) where {key} is not null")
    facts = (
        f"{column} is read as empty in {counted(spoilt, 'row')}, where a spreadsheet has rounded "
        "it or shows an error. Export it as text."
    )
    return warnings + ([FileWarning(WarningKind.READ_AS_EMPTY, facts)] if spoilt else [])


def hide_in_skipped(cells: Cells, import_config: ImportConfig) -> None:
    """Takes every address out of the skipped rows, whose cells may have slipped."""
    column = column_of(import_config)
    if column is None:
        return
    skipped = cells.connection.table("skipped")
    texts = [
        sql.identifier(name)
        for name, kind in zip(skipped.columns, skipped.types, strict=True)
        if kind.id == "varchar" and name not in ("column", "reason")
    ]
    cells.connection.execute(f"""
        update skipped set {sql.listed(f"{text} = {_without_addresses(text)}" for text in texts)};
        update skipped set "value" = '{HIDDEN_ADDRESS}'
        where "value" in (select {cells.column(column)} from cells)""")


def _without_addresses(text: str) -> str:
    return f"regexp_replace({text}, {sql.literal(ADDRESS)}, '{HIDDEN_ADDRESS}', 'g')"


def _hide_in_other_columns(
    cells: Cells, customers: str, import_config: ImportConfig
) -> list[FileWarning]:
    """Hides the addresses that are repeated in other columns, or have slipped into them."""
    connection, mapping = cells.connection, import_config.mapping
    stored = {column for columns in mapping.values() for column in columns}
    figures = {
        column for name in mapping if FIELDS[name].kind is not Kind.TEXT for column in mapping[name]
    }
    others = {name: cells.column(name) for name in cells.header if name != customers}
    signs = sql.listed(f"bool_or(contains({cell}, '@'))" for cell in others.values())
    has_signs = sql.row(connection, f"select {signs} from cells")
    warnings = []
    for (name, cell), has_sign in zip(others.items(), has_signs, strict=True):
        if not has_sign:
            continue
        where, count = f"where regexp_matches({cell}, {sql.literal(ADDRESS)})", 0
        if name in figures or name in import_config.amounts:
            count = sql.value(connection, f"update cells set {cell} = '{HIDDEN_ADDRESS}' {where}")
            what = "an e-mail address, which is hidden"
        elif name in stored or name in import_config.kept_names:
            count = _hash_customers_in(connection, cell, cells.column(customers))
            what = f"an address from {customers}, which {ONLY_A_HASH}"
        else:
            # The column is not stored, but a note could quote it.
            connection.execute(f"update cells set {cell} = customer_hash({cell}) {where}")
        if count:
            facts = f"In {counted(count, 'row')}, {name} has {what}."
            warnings.append(FileWarning(WarningKind.HOW_READ, facts))
    return warnings


def _hash_customers_in(connection: sql.Connection, cell: str, key: str) -> int:
    """Hashes the customers' addresses in a column, leaves its other text, and counts the rows.

    On a row without a customer, the address may have slipped into a column that seldom has one.
    """
    is_unusual = sql.value(connection, f"select avg(contains({cell}, '@')::int) <= 0.5 from cells")
    address, pieces = sql.literal(ADDRESS_IN_TEXT), sql.literal(f"(?s){ADDRESS_IN_TEXT}|.")
    update = f"""
        update cells set {cell} = array_to_string(list_transform(
            regexp_extract_all({cell}, {pieces}),
            lambda piece: if(list_contains(found.addresses, piece), customer_hash(piece), piece)
        ), '')
        from (
            select row_no, list(address) as addresses
            from (
                select rowid as row_no, {key} is null and {is_unusual} as has_slipped,
                    unnest(regexp_extract_all({cell}, {address})) as address
                from cells)
            where has_slipped or lower(address) in (
                select unnest(regexp_extract_all(lower({key}), {address})) from cells)
            group by row_no) as found
        where cells.rowid = found.row_no"""
    return int(sql.value(connection, update))
