"""Adds a file to the import log, or says why not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import duckdb

from etl import bad_rows, furniture, keys, mapping, order_rows, reading, shopify, values
from etl.log import SKIPPED, Log
from etl.merge import SAME_ORDER, Merged
from etl.reading.cells import Cells
from etl.records import Import, Reading
from etl.typing_rows import type_rows
from warehouse import datasets, sql
from warehouse.datasets import Later
from workspace import settings
from workspace.errors import Refused

ENOUGH_SHARED_ORDERS = 10
Tables = dict[str, tuple[list[str], str]]


@dataclass
class Added:
    reading: Reading
    unused_columns: list[str]
    notes: list[str]
    skipped: int
    # For each dataset that the file fills, its rows that are new and those that update.
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    import_id: int | None = None
    is_repeat: bool = False


def add(
    log: Log,
    path: Path,
    asked: Reading | None = None,
    *,
    skip_bad_rows: bool = False,
    dry_run: bool = False,
    added_by: str = "command line",
    progress: Callable[[str, float], object] = lambda _step, _share: None,
) -> Added:
    asked = asked or Reading()
    progress("Reading the file", 0)
    with open_for(log, path, asked) as cells:
        progress("Checking and storing the rows", 0.4)
        return add_cells(log, cells, path, asked, skip_bad_rows, dry_run, added_by)


@contextmanager
def open_for(log: Log, path: Path, asked: Reading) -> Iterator[Cells]:
    """Opens a file with the help of what earlier imports say about its header."""
    used = [asked, *(record.reading for record in log.history())]
    expected = {name for each in used for names in each.mapping.values() for name in names}
    opened = partial(
        reading.open_file, path, settings.load(log.home).zone, asked.sheet, expected=expected
    )
    with opened(asked.encoding) as cells:
        earlier = mapping.remembered(log, cells.header, asked.dataset)
        if not (cells.is_encoding_assumed and earlier and earlier.reading.encoding):
            yield cells
            return
    with opened(earlier.reading.encoding) as cells:
        yield cells


def add_cells(
    log: Log,
    cells: Cells,
    path: Path,
    asked: Reading,
    skip_bad_rows: bool = False,
    dry_run: bool = False,
    added_by: str = "",
) -> Added:
    """Afterwards the connection holds the rows in `typed`, and any bad ones in `skipped`."""
    connection, config = cells.connection, settings.load(log.home)
    values.prepare(connection)
    chosen = mapping.decide(cells, asked, log, path.name)
    earlier = mapping.remembered(log, cells.header, chosen.dataset)
    mapping.check(chosen, asked, earlier, cells.header)
    target = datasets.get(str(chosen.dataset))
    notes = furniture.find(cells, target, chosen)
    if other_sheets := [name for name in cells.sheets if name != cells.sheet]:
        notes.append(f"Other sheets are not read: {', '.join(other_sheets)}. Add each on its own.")
    if cells.is_encoding_assumed:
        notes.append("The file is not Unicode, so its letters are read as Western European.")
    typed = type_rows(cells, target, chosen, earlier, config.time_zone is not None)
    notes += typed.notes
    if identical := keys.settle_repeats(connection, target, typed.fields):
        notes.append(f"Counted once: {identical:,} rows that repeat another exactly.")
    tables = {target.name: (typed.fields, "select * exclude (problem) from typed")}
    if keys.has_lines(target, typed.fields):
        order_rows.find_disagreements(connection, typed.fields)
        tables = order_rows.split(typed.fields, shopify.is_export(cells.header))
    skipped = bad_rows.set_aside(cells, chosen, typed.fields)
    if skipped and not skip_bad_rows:
        raise bad_rows.refusal(connection)
    rows = sql.value(connection, "select count(*) from typed")
    if not rows and skipped:
        raise Refused(str(bad_rows.refusal(connection)).rpartition("\n")[0] + "\nNo row is left.")
    if not rows and target.later is not Later.IS_THE_LIST:
        raise Refused("The file has a header but no rows.")

    used = {column for columns in chosen.mapping.values() for column in columns}
    added = Added(
        typed.reading, [name for name in cells.header if name not in used], notes, skipped
    )
    with log.home.data_lock:
        log.refuse_damage()
        record = Import(
            import_id=log.next_id(),
            dataset=target.name,
            file=path.name,
            sha256=cells.sha256,
            header=cells.header,
            reading=typed.reading,
            source_system=mapping.source_system(cells.header, path.name),
            tables={name: fields for name, (fields, _) in tables.items()},
            rows=rows,
            skipped_rows=skipped,
            added_at=datetime.now(UTC),
            added_by=added_by,
        )
        added.is_repeat = _is_repeat(log, record)
        for name, (fields, query) in tables.items():
            merged = Merged.of(log, log.imports(), datasets.get(name), config.zone)
            added.counts[name] = (
                (0, 0) if added.is_repeat else _compare(connection, merged, fields, query)
            )
        if not (dry_run or added.is_repeat):
            _store(connection, log, record, tables, config.zone)
            added.import_id = record.import_id
    return added


def _is_repeat(log: Log, record: Import) -> bool:
    latest = [each for each in log.imports() if each.dataset == record.dataset][-1:]
    return any((each.sha256, each.reading) == (record.sha256, record.reading) for each in latest)


def _compare(
    connection: sql.Connection, merged: Merged, fields: list[str], query: str
) -> tuple[int, int]:
    """How many rows are new, and how many update stored ones."""
    rows = sql.value(connection, f"select count(*) from ({query})")
    if not merged.records:
        return rows, 0
    old, new = merged.query(connection), merged.widened(f"({query})", fields, merged.records[-1])
    old = merged.related(old, new)
    if merged.dataset.name == "orders":
        _refuse_other_orders(connection, old, new)
    updated = sql.value(
        connection,
        f"select count(*) from ({new}) as new semi join ({old}) as old on {merged.overlap()}",
    )
    return rows - updated, updated


def _refuse_other_orders(connection: sql.Connection, old: str, new: str) -> None:
    shared, different, example = sql.row(
        connection,
        f"""select count(*), count(*) filter (differs), min(order_id) filter (differs)
        from (
            select new.order_id, old.client_id <> new.client_id
                or local_day(old.order_date) <> local_day(new.order_date) as differs
            from ({new}) as new inner join ({old}) as old on {SAME_ORDER})""",
    )
    if shared >= ENOUGH_SHARED_ORDERS and different > shared / 2:
        raise Refused(
            f"{different:,} of the {shared:,} order numbers that are already stored, such as "
            f"{example!r}, have another order day or client here, so these look like other orders "
            "with the same numbers. Keep them apart with --set company_id=NAME, or remove the "
            "earlier import if this file corrects it."
        )


def _store(connection: sql.Connection, log: Log, record: Import, tables: Tables, zone: str) -> None:
    queries = {name: query for name, (_, query) in tables.items()}
    if record.skipped_rows:
        queries[SKIPPED] = "from skipped"
    with log.home.scratch() as scratch:
        draft = scratch / "import"
        draft.mkdir()
        for name, query in queries.items():
            sql.write_parquet(connection, query, draft / f"{name}.parquet")
        log.append(record, draft)
    # Merging now, while the user waits for this file anyway, keeps every refresh equally fast.
    connection.execute("drop table typed; drop table cells")
    # The import is stored. If this fails, as on a full disk, the next refresh takes the step.
    with suppress(OSError, duckdb.Error):
        for name in tables:
            Merged.of(log, log.imports(), datasets.get(name), zone).query(connection)
