"""Adds a file to the import log, or says why not."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import duckdb

from etl import intake, layouts, mapping, order_rows, outlines, reading, values
from etl.log import SKIPPED, Log
from etl.merge import Merged
from etl.progress import Progress, unseen
from etl.questions import Answers, Question
from etl.reading.cells import Cells
from etl.records import OWN_OPTIONS, Import, Reading
from etl.settling import changes, clients, corrections, older_exports, open_lists, sales_days
from etl.settling.arrival import Arrival
from etl.settling.older_exports import NO_REACH
from warehouse import datasets, sql
from workspace import settings
from workspace.errors import Refused


@dataclass(frozen=True)
class Options:
    skip_bad_rows: bool = False
    dry_run: bool = False
    added_by: str = "command line"
    # With nobody to look over a suggestion, a new column is mapped only by a field's own name.
    is_unattended: bool = False
    # Order numbers that a waiting file may give to another client, each with that file's name.
    contested: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Added:
    record: Import
    unused_columns: list[str]
    # The questions that came up, each with its answer.
    settled: list[tuple[Question, str]]
    # For each dataset that the file fills, its rows that are new and those that update.
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    # What else it does to what is stored, in sentences.
    effects: list[str] = field(default_factory=list)
    # Known in a dry run.
    reach: float = NO_REACH
    import_id: int | None = None
    is_repeat: bool = False

    @property
    def reading(self) -> Reading:
        return self.record.reading

    @property
    def skipped(self) -> int:
        return self.record.skipped_rows

    @property
    def notes(self) -> list[str]:
        return self.record.noticed()


def add(
    log: Log,
    path: Path,
    asked: Reading | None = None,
    *,
    skip_bad_rows: bool = False,
    dry_run: bool = False,
    added_by: str = "command line",
    progress: Progress = unseen,
) -> Added:
    answers = Answers(asked or Reading())
    progress("Reading the file", 0)
    with open_for(log, path, answers) as cells:
        progress("Checking and storing the rows", 0.4)
        return add_cells(log, cells, answers, Options(skip_bad_rows, dry_run, added_by))


def turn(dataset: str | None, reach: float, name: str, saved_at: float = 0) -> tuple[object, ...]:
    """The order in which files that come together go in.

    Orders go first, because they say whose the numbers in the other files are.
    """
    has_reach = reach != NO_REACH
    # A day says little, so a day's second file of sales or stock goes by when it was saved.
    is_told_by_reach = has_reach and dataset in outlines.ORDER_DATASETS
    return (dataset != "orders", not has_reach, reach, 0 if is_told_by_reach else saved_at, name)


@contextmanager
def open_for(log: Log, path: Path, answers: Answers) -> Iterator[Cells]:
    """Opens a file with the sheet and the encoding that its layout had."""
    asked, history = answers.asked, log.history()
    history = [record for record in history if asked.dataset in (None, record.dataset)]
    used = [asked, *(record.reading for record in history)]
    expected = {name for each in used for names in each.mapping.values() for name in names}
    opened = partial(reading.open_file, path, settings.load(log.home).zone, expected=expected)
    with opened(asked.sheet, asked.encoding) as cells:
        sheet, encoding = cells.sheet, asked.encoding
        if len(cells.sheets) > 1 and not asked.sheet:
            sheet = layouts.sheet(history, cells, answers)
        if cells.is_encoding_assumed and (fits := layouts.fitting(history, cells.header)):
            encoding = fits[-1].reading.encoding
        if (sheet, encoding) == (cells.sheet, asked.encoding):
            yield cells
            return
    with opened(sheet, encoding) as cells:
        yield cells


def add_cells(log: Log, cells: Cells, answers: Answers, options: Options) -> Added:
    """After a dry run the connection holds the rows in `typed`, and any bad ones in `skipped`."""
    with _arriving(log, cells, answers, options) as arrival:
        record = arrival.record
        used = {column for columns in record.reading.mapping.values() for column in columns}
        added = Added(record, [name for name in cells.header if name not in used], answers.settled)
        if corrections.is_repeat(arrival):
            added.is_repeat, added.counts = True, dict.fromkeys(arrival.tables, (0, 0))
            return added
        _settle(arrival, options, added)
        if not options.dry_run:
            _store(arrival)
            added.import_id = record.import_id
    return added


def measure(log: Log, cells: Cells, answers: Answers, options: Options) -> tuple[str, float]:
    """A file's dataset and how far it reaches, whatever questions it would raise."""
    with suppress(Refused), _arriving(log, cells, answers, options) as arrival:
        return arrival.record.dataset, _reach(arrival)
    mapped = mapping.decide(log, cells, answers.asked, settings.load(log.home).zone)
    return str(mapped.reading.dataset), NO_REACH


def contested_orders(log: Log, cells: Cells) -> list[str]:
    """The stored orders that a file which was refused may give to another client."""
    zone = settings.load(log.home).zone
    values.prepare(cells.connection)
    mapped = mapping.decide(log, cells, Reading(), zone)
    fields = mapped.reading.mapping.keys() | set(mapped.still_to_set(Reading()))
    if mapped.reading.dataset != "orders" or not fields >= {"order_id", "client_id"}:
        return []
    return mapping.memory_of(log, cells, mapped.reading, Reading(), zone).orders_of_others()


@contextmanager
def _arriving(log: Log, cells: Cells, answers: Answers, options: Options) -> Iterator[Arrival]:
    log.refuse_damage()
    config = settings.load(log.home)
    rows = intake.read_rows(
        log, cells, config, answers, options.skip_bad_rows, options.is_unattended
    )
    with log.home.data_lock:
        record = Import(
            import_id=log.next_id(),
            dataset=str(rows.reading.dataset),
            file=cells.file,
            sha256=cells.sha256,
            header=cells.header,
            reading=rows.reading,
            source_system=mapping.source_system(cells.header, cells.file),
            tables={},
            rows=rows.count,
            skipped_rows=rows.skipped,
            added_at=datetime.now(UTC),
            added_by=options.added_by,
            notes=rows.notes,
            other_sheets=[name for name in cells.sheets if name != cells.sheet],
        )
        yield Arrival(cells.connection, log, config, answers, record, rows.fields)


def _settle(arrival: Arrival, options: Options, added: Added) -> None:
    record = arrival.record
    corrections.replace_earlier(arrival)
    clients.settle(arrival, options.contested)
    record.tables = order_rows.fields_of(arrival.tables)
    added.counts = {name: changes.count(arrival, name) for name in record.tables}
    if record.dataset in ("orders", "order_lines"):
        has_earlier = arrival.of_its_layout(arrival.others)
        reaches = older_exports.reaches(arrival) if has_earlier else {}
        older_exports.place(arrival, reaches)
        if record.dataset == "orders":
            open_lists.settle(arrival, reaches)
    if record.dataset == "sales":
        sales_days.settle(arrival)
    for question, choice in arrival.answers.settled:
        if question.name not in OWN_OPTIONS:
            record.reading.answers[question.name] = choice
    added.effects = _effects(arrival)
    if options.dry_run:
        added.reach = _reach(arrival)


def _reach(arrival: Arrival) -> float:
    if arrival.record.dataset in outlines.ORDER_DATASETS:
        return older_exports.reaches(arrival)[arrival.record.import_id]
    return older_exports.latest_day(arrival)


def _effects(arrival: Arrival) -> list[str]:
    record = arrival.record
    effects = [
        f"It replaces {each.title}, which is the same file read in another way."
        for each in arrival.imports
        if each.import_id in record.replaces
    ]
    if codes := changes.dropped_codes(arrival):
        rules = "1 stored rule" if len(codes) == 1 else f"{len(codes):,} stored rules"
        more = " and more" if len(codes) > 5 else ""
        effects.append(
            f"A file of rules is the whole list, so {rules} will go: {', '.join(codes[:5])}{more}."
        )
    if record.separated_clients:
        effects.append(
            "Some numbers are kept apart in a company named after their client: "
            f"{', '.join(record.separated_clients[:5])}."
        )
    return effects


def _store(arrival: Arrival) -> None:
    connection, log, record = arrival.connection, arrival.log, arrival.record
    queries = {name: query for name, (_, query) in arrival.tables.items()}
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
        for name in record.tables:
            Merged.of(log, log.imports(), datasets.get(name), arrival.config.zone).query(connection)
