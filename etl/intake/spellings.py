"""Keeps one id or name from being stored in two spellings.

A spreadsheet saves the id 7 as `7.0`, and a Mac may write `ü` as `u` and two dots. Such a spelling
is odd, and the macro `usual_spelling` gives the usual one. A text that is stored already keeps its
spelling, even an odd one, because users' access, settings and notes name it so.
"""

from collections.abc import Iterable

from etl.store import merge, rollups
from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import MERGED, Dataset
from warehouse.catalogue.fields import FIELDS, Kind

NUMBERED_WITHIN_THE_ORDER = ("line_id", "event_id")


def respelled(
    connection: sql.Connection, log: Log, zone: str, target: Dataset, sources: dict[str, str]
) -> dict[str, str]:
    """Returns new SQL for each field of the view `texts` that may have to be spelled otherwise."""
    has_decimals = _decimal_ids(connection, [name for name in sources if _is_id(name)])
    # Beside 1.1 and 1.2, the id 1.0 is meant as it is written.
    found = {
        name: f"usual_spelling({sources[name]})" for name, in_all in has_decimals.items() if in_all
    }
    with log.workspace.data_lock:
        odd = _stored_odd_fields(connection, log) | (has_decimals.keys() - found.keys())
        for name in odd & sources.keys():
            if stored := _stored_texts(connection, log, zone, target, name):
                as_stored = _as_stored(connection, stored, name, sources)
                found[name] = f"coalesce({as_stored}, {found.get(name, sources[name])})"
    return found


def odd_fields(connection: sql.Connection, table: str, fields: Iterable[str]) -> list[str]:
    """The fields in which a table has an odd spelling."""
    return sorted(name for (name,) in connection.execute(_odd_fields(table, fields)).fetchall())


def _is_id(name: str) -> bool:
    return name.endswith("_id")


def _decimal_ids(connection: sql.Connection, ids: list[str]) -> dict[str, bool]:
    """For each field that holds an id such as 7.0, whether all its ids are like that."""
    if not ids:
        return {}
    counts = sql.listed(f"[count_if(is_decimal_id({name})), count({name})]" for name in ids)
    found = sql.row(connection, f"select {counts} from texts where not has_extra_cells")
    return {name: odd == filled for name, (odd, filled) in zip(ids, found, strict=True) if odd}


def _odd_fields(table: str, fields: Iterable[str]) -> str:
    names = sql.listed(
        f"if(bool_or({_is_odd(name)}), '{name}', null)"
        for name in fields
        if FIELDS[name].kind is Kind.TEXT
    )
    return f"from (select unnest([{names}]::varchar[]) as field from {table}) where field not null"


def _is_odd(name: str) -> str:
    has_marks = f"if(has_loose_marks({name}), {name} <> nfc_normalize({name}), false)"
    return f"is_decimal_id({name}) or {has_marks}" if _is_id(name) else has_marks


def _usual(name: str, text: str) -> str:
    return f"usual_spelling({text})" if _is_id(name) else f"nfc_normalize({text})"


def _stored_odd_fields(connection: sql.Connection, log: Log) -> set[str]:
    """The fields in which any import has an odd spelling. Those of earlier formats do not say."""

    def of_import(record: Import) -> str:
        return " union ".join(
            f"({_odd_fields(f'({log.rows(record, name)})', fields)})"
            for name, fields in record.tables.items()
        )

    found = {name for record in log.imports() for name in record.odd_fields or []}
    if silent := [record for record in log.imports() if record.odd_fields is None]:
        rows = rollups.rows(connection, log, "odd fields", silent, of_import, is_costly=True)
        found |= {name for (name,) in connection.execute(rows).fetchall()}
    return found


def _stored_texts(
    connection: sql.Connection, log: Log, zone: str, target: Dataset, name: str
) -> str:
    """SQL for a field's texts in every dataset that has any, or nothing if none has."""
    imports = log.imports()
    having = {
        (each, record.direction)
        for record in imports
        for each, fields in record.tables.items()
        if name in fields
    }
    order = "order_id" if name in NUMBERED_WITHIN_THE_ORDER else "''"
    own = [(target.table, target.direction), (target.lines, target.direction)]
    return " union all ".join(
        f"""select distinct {order} as stored_order, {name} as stored,
            {(each, direction) in own} as is_of_same_dataset
        from ({merge.table(log, imports, MERGED[each], zone, direction).query(connection)})"""
        for each, direction in sorted(having)
    )


def _as_stored(connection: sql.Connection, stored: str, name: str, sources: dict[str, str]) -> str:
    """SQL for the stored spelling of a row's text. Of several, the file's own comes first.

    A file that has both `1.0` and `1` means two things, so neither takes the other's spelling.
    """
    is_of_order = name in NUMBERED_WITHIN_THE_ORDER
    order_id = "order_id" if is_of_order else "''"
    connection.execute(f"""
        create or replace table spellings_of_{name} as
        with own as (select distinct {order_id} as written_order, {name} as written from texts)
        select written_order, written,
            first(stored order by is_of_same_dataset desc, stored = written desc, stored) as stored
        from own inner join ({stored}) on {_usual(name, "written")} = {_usual(name, "stored")}
            and usual_spelling(written_order) = usual_spelling(stored_order)
        where stored = written or not exists (
            from own as other
            where other.written_order = own.written_order and other.written = stored)
        group by all""")
    order = sources["order_id"] if is_of_order else "''"
    return f"""(select stored from spellings_of_{name}
        where written = {sources[name]} and written_order = {order})"""
