"""Several rows for one key: equal ones count once, and differing ones are bad rows.

The deliveries of one line are neither.
"""

from dataclasses import replace

from etl.intake import split_lines
from etl.intake.stages import Typed
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.readers.cells import Cells
from etl.store import keys
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, RECEIPTS, Dataset, LaterFile
from workspace.directions import Direction
from workspace.plurals import counted, some

MOST_COLUMNS_NAMED = 5
SETS_THEM_APART = "if that is what sets them apart"
REMEDIES = {
    "orders": (
        Remedy(Action.MAP, "line_id", "if the rows are lines of one order"),
        Remedy(Action.MAP, "variant_id", "if those lines have no number"),
        Remedy(
            Action.MAP,
            "company_id",
            "if they are the orders of different source systems or clients",
        ),
    ),
    "order_lines": (
        Remedy(Action.UNMAP, "line_id", "if that column does not number the lines"),
        Remedy(Action.MAP, "units_picked", "if the rows are deliveries of one line"),
    ),
    "inbound": (
        Remedy(Action.MAP, "line_id", "if the rows are lines of one order"),
        Remedy(Action.MAP, "variant_id", "if those lines have no number"),
        Remedy(Action.MAP, "units_received", "if the rows are deliveries of one line"),
    ),
    "order_events": (
        Remedy(Action.UNMAP, "event_id", "if that column does not number the events"),
    ),
    "sales_kpis": tuple(
        Remedy(Action.MAP, name, SETS_THEM_APART)
        for name in ("shop_id", "snapshot_date", "size_taxonomy_id")
    ),
}


def deduplicate(cells: Cells, typed: Typed) -> Typed:
    """Deletes repeated rows from `typed`, and adds those that clash to `bad`."""
    connection, dataset = cells.connection, typed.dataset
    if dataset.has_lines(typed.fields):
        dataset = RECEIPTS if dataset.has_receipts(typed.fields) else DATASETS[str(dataset.lines)]
    if not _find_repeats(cells, dataset, typed.fields, typed.import_config.kept_columns):
        return typed
    named = [name for name in dataset.key if name in typed.fields and name != "company_id"]
    clashing = sql.value(
        connection,
        """insert into bad select row_no, ?, 'is repeated in rows that differ' from repeats
        where first_of_key in (select first_of_key from repeats where differs_from_first)""",
        [named[-1]],
    )
    connection.execute("""
        delete from repeats where row_no = repeated_row_no or row_no in (select row_no from bad);
        delete from typed where row_no in (select row_no from repeats)""")
    if clashing:
        name = dataset.name if typed.dataset.direction is Direction.OUTBOUND else "inbound"
        typed = replace(typed, remedies=(*typed.remedies, *REMEDIES.get(name, ())))
    return replace(typed, warnings=[*typed.warnings, *_counted_once(cells, typed)])


def _find_repeats(cells: Cells, dataset: Dataset, fields: list[str], kept: list[str]) -> bool:
    """Whether rows may share a key. If so, it makes the table `repeats` of them."""
    is_lines = dataset.later is LaterFile.UPDATES_LINES
    if not dataset.has_one_row_per_key or (is_lines and "line_id" not in fields):
        return False
    key = sql.listed(keys.of(dataset, "typed", fields))
    if dataset.later is LaterFile.UPDATES_EVENTS and "event_id" not in fields:
        key = sql.listed([key, *kept])
    is_keyed = "problem is null and line_id is not null" if is_lines else "problem is null"
    # Hashes narrow the search, and sorting them is cheaper than grouping. The comparison is exact.
    cells.connection.execute(f"""
        create or replace table suspects as
        select key_hash from (select hash({key}) as key_hash from typed where {is_keyed})
        qualify key_hash = lag(key_hash) over (order by key_hash)""")
    if not sql.value(cells.connection, "select count(*) from suspects"):
        return False
    must_agree = to_repeat = sql.listed([*(keys.compared(name, "typed") for name in fields), *kept])
    is_delivery = "false"
    if is_lines and split_lines.can_have_split_lines(cells.header, fields):
        # Two deliveries may differ in nothing but a number that is not mapped.
        must_agree = sql.listed([key, *(n for n in split_lines.OF_THE_WHOLE_LINE if n in fields)])
        to_repeat = f"[{sql.listed(cells.columns)}]"
        is_delivery = split_lines.is_delivery_within_order(fields, f"(partition by {key})")
    cells.connection.execute(f"""
        create or replace table repeats as
        select row_no, min(row_no) over (partition by {key}) as first_of_key,
            min(row_no) over (partition by {must_agree}) <> first_of_key as differs_from_first,
            if({is_delivery}, row_no, min(row_no) over (partition by {to_repeat}))
                as repeated_row_no
        from typed inner join cells on row_no = cells.rowid
        where {is_keyed} and hash({key}) in (from suspects)""")
    return True


def _counted_once(cells: Cells, typed: Typed) -> list[FileWarning]:
    differences = sql.listed(
        f"if(later.{cell} is distinct from earlier.{cell}, {sql.literal(name)}, null)"
        for name, cell in zip(cells.header, cells.columns, strict=True)
    )
    exact, inexact, differing = sql.row(
        cells.connection,
        f"""select count(*) filter (names = []), count(*) filter (names <> []),
            list_sort(list_distinct(flatten(list(distinct names))))
        from (
            select list_filter([{differences}], lambda name: name is not null) as names
            from repeats inner join cells as later on row_no = later.rowid
            inner join cells as earlier on repeated_row_no = earlier.rowid)""",
    )
    warnings = []
    if exact:
        facts = f"Counted once: {counted(exact, 'row')} equal to another in every column."
        warnings.append(FileWarning(WarningKind.ROWS_LEFT_OUT, facts))
    if inexact:
        facts = (
            f"Counted once: {counted(inexact, 'row')} equal to another in all that is stored, and "
            f"different in {some(differing, MOST_COLUMNS_NAMED)}."
        )
        warnings.append(
            FileWarning(WarningKind.ROWS_LEFT_OUT, facts, _to_keep_apart(typed, differing[0]))
        )
    return warnings


def _to_keep_apart(typed: Typed, column: str) -> tuple[Remedy, ...]:
    if typed.dataset.later is not LaterFile.UPDATES_EVENTS:
        return REMEDIES.get(typed.dataset.name, ())
    return (Remedy(Action.KEEP, column, "to keep each of these events"),)
