"""Finds the earlier import whose layout a file has, and what was decided for it."""

import re
from collections.abc import Sequence
from itertools import chain

from etl import column_aliases, systems
from etl.intake.memory import Memory
from etl.intake.shaping.dated_columns import VALUE
from etl.intake.stages import Mapped
from etl.intake.suggest import columns as by_columns
from etl.intake.suggest import dataset as by_dataset
from etl.intake.suggest import direction, purposes
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.suggestion import Mapping
from etl.intake.values import NEVER_IN_DOUBT
from etl.intake.words import Words, combined
from etl.problems import FileWarning, Question, WarningKind
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store import layouts
from etl.store.log import Log
from etl.store.records import Import, ImportConfig
from warehouse import sql
from warehouse.catalogue import datasets
from warehouse.catalogue.datasets import DEFAULTED_FIELDS
from workspace.settings import Settings


def layout(log: Log, cells: Cells, asked: ImportConfig, config: Settings) -> Import | None:
    """The import whose mapping is used again."""
    history = [each for each in log.layout_history() if asked.dataset in (None, each.dataset)]
    if not asked.dataset and (way := asked.answers.get(direction.QUESTION)):
        history = [each for each in history if "orders" not in each.tables or each.direction == way]
    system = systems.of(cells.header)
    if system and system.columns:
        history = [record for record in history if systems.of(record.header) is system]
    if cells.is_unpivoted:
        history = _with_such_values(history, cells, config)
    fits = layouts.fitting(history, cells.header)
    if not fits or (not asked.dataset and _is_another_dataset(cells, fits[-1], config)):
        return None
    best = fits[-1]
    # One header can mean different things for two clients, and then each keeps its own mapping.
    stored = {record.import_id for record in log.imports()}
    candidates = [
        each for each in fits if each.dataset == best.dataset and each.import_id in stored
    ]
    if all(each.reading.layout == best.reading.layout for each in candidates):
        return best
    with log.workspace.data_lock:
        own = memory_of(log, cells, best.reading, asked, config.zone).latest(candidates)
    return own[0] if own else best


def _with_such_values(history: list[Import], cells: Cells, config: Settings) -> list[Import]:
    """Keeps the imports whose dated columns held the same kind of values as this file's.

    Sales, counts and forecasts with dated columns all have the same header.
    """
    profile = Profile(cells, ImportConfig(), config)
    dataset, field = by_dataset.of_dated_columns(profile, cells.title) or (None, None)

    def is_alike(record: Import) -> bool:
        if (record.reading.mapping.get("in_stock") == [VALUE]) != (field == "in_stock"):
            return False
        # What was decided for a file of this name outranks what the name suggests.
        if _is_named_alike(record, cells):
            return True
        if dataset:
            return dataset.name == record.dataset
        # A name that says nothing does not follow one that said something.
        return by_dataset.named_by(f"{record.file} {record.reading.sheet or ''}") is None

    return list(filter(is_alike, history))


def _is_named_alike(record: Import, cells: Cells) -> bool:
    """Whether an import has this file's name and sheet, but for digits, such as a date."""
    return re.sub(r"\d", "", record.file) == re.sub(r"\d", "", cells.file) and (
        record.reading.sheet == cells.sheet
    )


def answer(
    log: Log, cells: Cells, mapped: Mapped, zone: str, asked: ImportConfig, question: str
) -> str | None:
    """How the dates or numbers were written in this client's earlier files of the layout."""
    system = systems.of(cells.header)
    usual = system.date_order if system and question == "date_order" else None
    if mapped.earlier is None:
        return usual
    with log.workspace.data_lock:
        memory = memory_of(log, cells, mapped.import_config, asked, zone)
        imports = _of_layout(log, mapped.earlier)
        if found := memory.answer(question, imports) or usual:
            return found
        own = memory.latest(imports)
    is_answered = any(record.reading.answer_to(question) for record in own)
    return NEVER_IN_DOUBT if own and not is_answered else None


def words(log: Log, cells: Cells, earlier: Import, asked: ImportConfig, zone: str) -> Words:
    """What words meant in this client's earlier files of the layout."""
    with log.workspace.data_lock:
        imports = _of_layout(log, earlier)
        if not any(record.reading.words for record in imports):
            return {}
        own = memory_of(log, cells, earlier.reading, asked, zone).latest(imports)
    return combined(*(record.reading.words for record in reversed(own)))


def has_taken_any_row_type(log: Log, mapped: Mapped, column: str) -> bool:
    """Whether a file of the layout had this column, and was stored whatever stood in it."""
    with log.workspace.data_lock:
        imports = [mapped.earlier, *_of_layout(log, mapped.earlier)] if mapped.earlier else []
    return any(
        "row_type" not in record.reading.mapping
        and layouts.signature([column]) <= layouts.signature(record.header)
        for record in imports
    )


def mapped_alike(log: Log, earlier: Import | None) -> list[Import]:
    """The imports up to `earlier` that have its mapping, the latest for each header."""
    alike = [
        record
        for record in log.layout_history()
        if earlier
        and record.import_id <= earlier.import_id
        and (record.dataset, record.reading.mapping) == (earlier.dataset, earlier.reading.mapping)
    ]
    latest = {tuple(record.header): record for record in alike}
    return sorted(latest.values(), key=lambda record: record.import_id)


def _of_layout(log: Log, earlier: Import) -> list[Import]:
    layout_of = log.layout_numbers()
    own = layout_of[earlier.import_id]
    return [record for record in log.imports() if layout_of[record.import_id] == own]


def memory_of(
    log: Log, cells: Cells, import_config: ImportConfig, asked: ImportConfig, zone: str
) -> Memory:
    """Makes the `Memory` for a file from its ids alone, which need no typing."""
    dataset = datasets.get(str(import_config.dataset))
    texts = {
        name: cells.column(cells.find(names[0])) for name, names in import_config.mapping.items()
    }
    texts |= {name: sql.literal(text.strip()) for name, text in asked.constants.items()}
    if "whose_orders" in asked.answers:
        texts.setdefault("client_id", sql.literal(asked.answers["whose_orders"]))
    for name in dataset.fields.keys() & DEFAULTED_FIELDS:
        texts[name] = f"coalesce({texts.get(name, 'null')}, 'default')"
    columns = sql.listed(f"{text} as {sql.identifier(name)}" for name, text in texts.items())
    rows = f"select {columns} from cells"
    return Memory(cells.connection, log, zone, rows, texts.keys(), dataset.direction)


def new_columns(cells: Cells, earlier: Import, mapping: Mapping) -> list[str]:
    """Returns the columns that the earlier file did not have, and that are not mapped."""
    used = {column for columns in mapping.values() for column in columns}
    new = layouts.signature(cells.header) - layouts.signature(earlier.header)
    return [
        name for name in cells.header if column_aliases.reduce(name) in new and name not in used
    ]


def _is_another_dataset(cells: Cells, earlier: Import, config: Settings) -> bool:
    """Whether the file's added columns make it another dataset than the earlier import.

    A stock count has the columns of a short list of products, and is not one.
    """
    added = new_columns(cells, earlier, {})
    if not added:
        return False
    profile = Profile(cells, ImportConfig(), config)
    if (by_signs := purposes.is_another(profile, cells.title, earlier, added)) is not None:
        return by_signs
    other = by_dataset.suggest(profile, {}, set(), cells.file, has_orders=True)
    if other is None:
        return False
    suggested = by_columns.suggest(profile, other, {}).chosen
    own_fields = datasets.get(earlier.dataset).fields
    return suggested.keys() >= set(other.required_columns) and any(
        name not in own_fields and columns[0] in added for name, columns in suggested.items()
    )


def sheet(history: Sequence[Import], cells: Cells, answers: Answers) -> str | None:
    """The sheet that was read in the last such workbook. `cells` is the one that looks best."""
    workbooks = [record for record in history if record.reading.sheet]
    for header in [cells.header, *cells.sheets.values()]:
        if fits := layouts.fitting(workbooks, header):
            break
    else:
        return cells.sheet
    last = fits[-1]
    alike = [name for name, header in cells.sheets.items() if layouts.fitting([last], header)]
    # Where several sheets of that workbook were added one by one, the first needed no naming.
    were_read = [record.reading.sheet for record in fits if record.sha256 == last.sha256]
    if cells.sheet in were_read and cells.sheet in alike and were_read[0] == cells.sheet:
        return cells.sheet
    if last.reading.sheet in alike:
        return last.reading.sheet
    if len(alike) == 1:
        return alike[0]
    question = Question(
        "sheet",
        f"Last time the sheet {last.reading.sheet} was read. This workbook has none of that name, "
        "and several with its columns.",
        "Which sheet is to be read?",
        {name: f"The sheet {name}" for name in alike},
    )
    return answers.to(question)


def is_headless(history: Sequence[Import], cells: Cells) -> bool:
    """Whether a row of words that was taken for the header is rather data, as it was last time."""
    is_known = layouts.fitting(history, cells.header) or any(
        map(column_aliases.is_known, cells.header)
    )
    return not is_known and any(
        record.reading.has_header is False and len(record.header) == len(cells.header)
        for record in history
        if _is_named_alike(record, cells)
    )


def lost_filters(log: Log, cells: Cells) -> list[FileWarning]:
    """Warns if the file is like an earlier one, but lacks the column that filtered that.

    Without the column that it filters by, a layout no longer fits.
    """
    columns = layouts.signature(cells.header)
    for record in reversed(log.imports()):
        if not record.reading.filters:
            continue
        mapped = layouts.signature(chain.from_iterable(record.reading.mapping.values()))
        filtered = [each.column for each in record.reading.filters]
        if mapped <= columns and not layouts.signature(filtered) <= columns:
            facts = (
                f"The rows of {record.title} were filtered by {', '.join(filtered)}. This file "
                "is like it and lacks that column, so that filter does not apply."
            )
            return [FileWarning(WarningKind.NEW_COLUMNS, facts)]
    return []
