"""Adds a file to the import log, or says why not."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import duckdb

from etl import dry_runs, intake, systems
from etl.dry_runs import DryRunResult
from etl.intake import (
    custom_columns,
    mapping,
    remembered,
    spellings,
    stored_returns,
    summed_columns,
    unused_figures,
)
from etl.intake.opening import open_for
from etl.problems import Proposal, Question, Remedy
from etl.progress import Progress, unseen
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.reconcile import changed_keys, corrections, older_exports, overlaps, steps
from etl.reconcile.batch import Batch
from etl.store import customer_secret, damage, import_stats, merge, merged_files, removal
from etl.store.log import KEY_HASHES, MISSING, SKIPPED, Log
from etl.store.records import Import, ImportConfig
from etl.store.upgrade import upgrade_imports
from etl.store.watermarks import NO_WATERMARK
from warehouse import sql
from warehouse.catalogue import datasets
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
    # A pull takes the place of all the earlier ones of its source.
    replaces_pulls: bool = False


@dataclass
class Added:
    record: Import
    unused_columns: list[str]
    # The questions that came up, each with its answer.
    answered: list[tuple[Question, str]]
    # What might mend the rows that are skipped.
    remedies: tuple[Remedy, ...]
    # For each suggestion that may well be wrong, why.
    unsure: dict[str, str]
    # The fields that are stored without a column of their own, such as the currency.
    worked_out: list[str]
    # The columns for days, weeks or months that were read as rows.
    dated_columns: list[str] = field(default_factory=list)
    # For each dataset that the file fills, its rows that are new and those that update.
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    # What else it does to what is stored, in sentences.
    effects: list[str] = field(default_factory=list)
    proposal: Proposal | None = None
    # The unused columns that hold dates or numbers.
    unused_figures: dict[str, str] = field(default_factory=dict)
    # The unused columns that look like categories.
    could_keep: list[str] = field(default_factory=list)
    # Those that look like amounts of money.
    could_sum: list[str] = field(default_factory=list)
    # Known in a dry run.
    watermark: float = NO_WATERMARK
    dry_run_result: DryRunResult | None = None
    import_id: int | None = None
    is_repeat: bool = False
    # Of a pull: whether it holds only open orders.
    is_open_list: bool = False
    # Of a pull: whether it has no order at all, where the earlier ones had.
    is_empty_pull: bool = False
    # Of a pull: the questions about some of its orders, and the open ones that it has left behind.
    open_questions: list[Question] = field(default_factory=list)
    left_behind: str | None = None

    @property
    def import_config(self) -> ImportConfig:
        return self.record.reading

    @property
    def skipped(self) -> int:
        return self.record.skipped_rows

    @property
    def warnings(self) -> list[str]:
        return list(map(str, self.record.warnings()))


def add(
    log: Log,
    path: Path,
    asked: ImportConfig | None = None,
    *,
    skip_bad_rows: bool = False,
    dry_run: bool = False,
    added_by: str = "command line",
    progress: Progress = unseen,
) -> Added:
    answers = Answers(asked or ImportConfig())
    progress("Reading the file", 0)
    with open_for(log, path, answers) as cells:
        progress("Checking and storing the rows", 0.4)
        return add_cells(log, cells, answers, Options(skip_bad_rows, dry_run, added_by))


class SortKey(NamedTuple):
    """The key by which files that come together are sorted before they are added."""

    # Orders go first, because they say whose the numbers in the other files are.
    is_not_orders: bool
    has_no_times: bool
    watermark: float
    saved_at: float
    name: str

    @classmethod
    def of(cls, dataset: str | None, watermark: float, name: str, saved_at: float = 0) -> "SortKey":
        has_times = watermark != NO_WATERMARK
        # A day says little, so a day's second file of sales or stock goes by when it was saved.
        is_sorted_by_watermark = has_times and datasets.get(str(dataset)).has_stages
        return cls(
            dataset != "orders",
            not has_times,
            watermark,
            0 if is_sorted_by_watermark else saved_at,
            name,
        )


def add_cells(log: Log, cells: Cells, answers: Answers, options: Options) -> Added:
    """Checks an opened file against what is stored, and stores it unless it is a dry run.

    After a dry run the connection holds the rows in `typed`, and any bad ones in `skipped`.
    """
    with _open_batch(log, cells, answers, options) as batch:
        record = batch.record
        used = {column for columns in record.reading.mapping.values() for column in columns}
        used |= {*record.reading.custom_names, *record.reading.read_in_place}
        unused = [name for name in cells.header if name not in used]
        named = [*record.reading.mapping, *record.reading.constants, *datasets.DEFAULTED_FIELDS]
        # Units received are stored under another name, which is no field of their dataset.
        worked_out = [name for name in batch.fields if name in batch.dataset.fields.keys() - named]
        rows = batch.rows
        added = Added(record, unused, answers.answered, rows.remedies, rows.unsure, worked_out)
        added.dated_columns = cells.dated_columns
        if not options.is_unattended:
            added.proposal = rows.proposal
            added.unused_figures = unused_figures.of(cells, record.reading)
            added.could_sum = summed_columns.suggested(cells, record.reading)
            added.could_keep = [
                name
                for name in custom_columns.suggested(cells, record.reading)
                if name in unused and name not in added.could_sum
            ]
        if options.dry_run:
            added.dry_run_result = dry_runs.run(batch)
        if batch.pull and changed_keys.is_empty(batch):
            added.is_empty_pull, has_news = True, False
        elif batch.pull:
            added.is_open_list = changed_keys.is_open_list(batch)
            has_news = steps.narrow_pull(batch, added.is_open_list)
            added.open_questions, added.left_behind = batch.open_questions, batch.left_behind
        else:
            has_news = not corrections.is_repeat(batch)
        if not has_news:
            added.is_repeat, added.counts = True, dict.fromkeys(batch.tables, (0, 0))
            return added
        added.counts = steps.reconcile(batch, options.contested)
        added.effects = steps.effects(batch)
        if options.dry_run:
            added.watermark = older_exports.own_watermark(batch)
        else:
            _store(batch, added.counts)
            added.import_id = record.import_id
    return added


def measure(log: Log, cells: Cells, answers: Answers, options: Options) -> tuple[str, float]:
    """Returns a file's dataset and watermark, whatever questions it would raise."""
    with suppress(Refused), _open_batch(log, cells, answers, options) as batch:
        return batch.record.dataset, older_exports.own_watermark(batch)
    mapped = mapping.decide(log, cells, answers.asked, settings.load(log.workspace))
    return str(mapped.import_config.dataset), NO_WATERMARK


def contested_orders(log: Log, cells: Cells) -> list[str]:
    """The stored orders that a file which was refused may give to another client."""
    config = settings.load(log.workspace)
    mapped = mapping.decide(log, cells, ImportConfig(), config)
    fields = mapped.import_config.mapping.keys() | set(mapped.still_to_set(ImportConfig()))
    if mapped.import_config.dataset != "orders" or not fields >= {"order_id", "client_id"}:
        return []
    return remembered.memory_of(
        log, cells, mapped.import_config, ImportConfig(), config.zone
    ).orders_of_others()


@contextmanager
def _open_batch(log: Log, cells: Cells, answers: Answers, options: Options) -> Iterator[Batch]:
    # A refresh, in which nobody attends, has done this already.
    if not options.is_unattended:
        damage.refuse(log)
        upgrade_imports(log)
        stored_returns.set_apart(log)
    config = settings.load(log.workspace)
    rows = intake.read_rows(
        log, cells, config, answers, options.skip_bad_rows, options.is_unattended, options.dry_run
    )
    system = systems.of(cells.header)
    with log.workspace.data_lock:
        record = Import(
            import_id=log.next_id(),
            dataset=str(rows.import_config.dataset),
            file=cells.file,
            sha256=cells.sha256,
            header=cells.header,
            reading=rows.import_config,
            source_system=(system and system.source_system) or cells.file,
            tables={},
            rows=rows.count,
            skipped_rows=rows.skipped,
            added_at=datetime.now(UTC),
            added_by=options.added_by,
            notes=rows.warnings,
            odd_fields=spellings.odd_fields(cells.connection, "typed", rows.fields),
            other_sheets=[name for name in cells.sheets if name != cells.sheet],
            source=cells.file if cells.pull else None,
        )
        if datasets.CUSTOMER in rows.fields:
            record.customer_secret = customer_secret.fingerprint(customer_secret.get(log))
        if options.replaces_pulls:
            record.replaces = [each.import_id for each in log.pulls(cells.file)]
        yield Batch(
            cells.connection,
            log,
            config.facing(record.direction),
            answers,
            record,
            rows,
            rows.fields,
            cells.pull,
            options.is_unattended,
        )


def _store(batch: Batch, counts: dict[str, tuple[int, int]]) -> None:
    connection, log, record = batch.connection, batch.log, batch.record
    queries = overlaps.tables_to_store(batch, counts)
    if record.skipped_rows:
        queries[SKIPPED] = "from skipped"
    if record.source:
        queries[KEY_HASHES] = "from units"
    if record.missing_orders is not None:
        queries[MISSING] = "from missing"
    with log.workspace.scratch() as scratch:
        draft = scratch / "import"
        draft.mkdir()
        for name, query in queries.items():
            sql.write_parquet(connection, query, draft / f"{name}.parquet")
        log.append(record, draft)
    # Merging now, while the user waits for this file anyway, keeps every refresh equally fast.
    connection.execute("drop table typed; drop table cells")
    # The import is stored. If this fails, as on a full disk, the next refresh takes these steps.
    with suppress(OSError, duckdb.Error):
        if record.replaces:
            removal.delete_removed_rows(log)
        import_stats.recorded(connection, log, batch.config.zone)
        imports = log.imports()
        if batch.retains_nothing:
            merge.cache_no_retained_rows(connection, log, record, batch.config.zone)
        for name in record.tables:
            merged = merge.table(
                log, imports, datasets.MERGED[name], batch.config.zone, record.direction
            )
            merged.query(connection)
        # Or exports that are added one after the other would each leave a copy until the refresh.
        if any(updating for _, updating in counts.values()):
            merged_files.delete_unused(log)
