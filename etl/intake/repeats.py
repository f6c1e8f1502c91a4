"""Several rows for one key: identical ones count once, and differing ones are bad rows."""

from dataclasses import replace

from etl.intake.stages import Typed
from etl.problems import Action, Note, NoteKind, Remedy
from etl.store import keys
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, Dataset, LaterFile

SETS_THEM_APART = "if that is what sets them apart"
REMEDIES = {
    "orders": (
        Remedy(Action.MAP, "line_id", "if the rows are lines of one order"),
        Remedy(Action.MAP, "variant_id", "if those lines have no number"),
        Remedy(Action.MAP, "company_id", "if they are different companies' or clients' orders"),
    ),
    "order_lines": (Remedy(Action.UNMAP, "line_id", "if that column does not number the lines"),),
    "order_events": (
        Remedy(Action.UNMAP, "event_id", "if that column does not number the events"),
    ),
    "sales_kpis": tuple(
        Remedy(Action.MAP, name, SETS_THEM_APART)
        for name in ("shop_id", "snapshot_date", "size_taxonomy_id")
    ),
}


def settle(connection: sql.Connection, typed: Typed) -> Typed:
    """Deletes identical rows from `typed`, and adds those that clash to `bad`."""
    dataset = typed.dataset
    if dataset.lines and dataset.has_lines(typed.fields):
        dataset = DATASETS[dataset.lines]
    if not _find_repeats(connection, dataset, typed.fields):
        return typed
    named = [name for name in dataset.key if name in typed.fields and name != "company_id"]
    clashing = sql.value(
        connection,
        """insert into bad select row_no, ?, 'is repeated in rows that differ' from repeats
        where first_of_key in (
            select first_of_key from repeats where first_of_content <> first_of_key)""",
        [named[-1]],
    )
    identical = sql.value(
        connection,
        """delete from typed where row_no in (
            select row_no from repeats where row_no <> first_of_content
            except select row_no from bad)""",
    )
    if clashing:
        typed = replace(typed, remedies=REMEDIES.get(dataset.name, ()))
    if identical:
        facts = f"Counted once: {identical:,} rows that repeat another exactly."
        typed = replace(typed, notes=[*typed.notes, Note(NoteKind.ROWS_LEFT_OUT, facts)])
    return typed


def _find_repeats(connection: sql.Connection, dataset: Dataset, fields: list[str]) -> bool:
    """Whether rows may share a key. If so, it makes the table `repeats` of them."""
    is_lines = dataset.later is LaterFile.UPDATES_LINES
    if not dataset.has_one_row_per_key or (is_lines and "line_id" not in fields):
        return False
    key = sql.listed(keys.of(dataset, "typed", fields))
    rows = "typed where problem is null"
    if is_lines:
        rows += " and line_id is not null"
    content = sql.listed(keys.compared(name, "typed") for name in fields)
    # Hashes narrow the search, and sorting them is cheaper than grouping. The comparison is exact.
    connection.execute(f"""
        create or replace table suspects as
        select key_hash from (select hash({key}) as key_hash from {rows})
        qualify key_hash = lag(key_hash) over (order by key_hash)""")
    if not sql.value(connection, "select count(*) from suspects"):
        return False
    connection.execute(f"""
        create or replace table repeats as
        select row_no, min(row_no) over (partition by {key}) as first_of_key,
            min(row_no) over (partition by {content}) as first_of_content
        from {rows} and hash({key}) in (from suspects)""")
    return True
