"""What adding a file would do, and what is still to be answered, without storing anything."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from etl import add, column_aliases, systems
from etl.intake import custom_columns, mapping, summed_columns, unused_figures
from etl.intake.opening import open_for
from etl.intake.suggest.profile import PROFILED_ROWS
from etl.problems import Action, FileRefused, Problem, Question, Remedy, WarningKind, problem_of
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store import kept_columns
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.fields import FIELDS, Kind
from workspace import settings

if TYPE_CHECKING:
    from pyarrow import Table

SAMPLED_ROWS, SHOWN_ROWS, PREVIEWED_ROWS = 50, 3, 100
OFFERED_VALUES, OFFERED_WORDS = 30, 12


@dataclass
class Preview:
    """What the upload form shows of a file, filled as far as the file could be read."""

    # By column, its cells in a few of the first rows.
    first_rows: dict[str, list[str]] = field(default_factory=dict)
    # Each column's commonest values, for a filter to choose from.
    values: dict[str, list[str]] = field(default_factory=dict)
    is_unpivoted: bool = False
    is_pull: bool = False
    sheets: list[str] = field(default_factory=list)
    system: str | None = None
    assumed_encoding: str | None = None
    # Whether the header has a name that means anything to Orderlens.
    has_known_column: bool = True
    unsure: dict[str, str] = field(default_factory=dict)
    # The unused columns that hold "dates" or "numbers".
    unused_figures: dict[str, str] = field(default_factory=dict)
    # The unused columns that look like amounts, and the labels of the amounts that are stored.
    could_sum: list[str] = field(default_factory=list)
    stored_amounts: dict[str, str] = field(default_factory=dict)
    # By field, the words that cannot be read as a flag or a number.
    unread_words: dict[str, list[str]] = field(default_factory=dict)
    import_config: ImportConfig = field(default_factory=ImportConfig)
    is_remembered: bool = False
    # Fields that need a column or a value before the file can be added.
    missing: list[str] = field(default_factory=list)
    # The questions that have an answer. An open one is the problem.
    answered: list[tuple[Question, str]] = field(default_factory=list)
    problem: Problem | None = None
    added: add.Added | None = None
    rows: "Table | None" = None
    bad_rows: "Table | None" = None

    @property
    def header(self) -> list[str]:
        return list(self.first_rows)

    @property
    def is_known(self) -> bool:
        """Whether the file is read by a remembered layout or as a known system's."""
        return self.is_remembered or self.system is not None

    @property
    def needs_a_look(self) -> bool:
        """Whether the user should see the columns: they are new, in doubt or cause trouble."""
        is_refused = self.problem is not None and self.problem.question is None
        notes = self.added.record.notes if self.added else []
        is_new = not self.is_known or any(each.kind is WarningKind.NEW_COLUMNS for each in notes)
        return is_new or bool(self.unsure) or is_refused or self.bad_rows is not None

    @property
    def may_be_in_another_encoding(self) -> bool:
        return bool(self.assumed_encoding) or self.offers(Action.NAME_ENCODING)

    @property
    def noun(self) -> str:
        return "query" if self.is_pull else "file"

    @property
    def remedies(self) -> list[Remedy]:
        """All that is offered, for its problem, its bad rows or its warnings."""
        offered = list(self.problem.remedies if self.problem else ())
        if self.added:
            offered += self.added.remedies
            offered += [each for warning in self.added.record.notes for each in warning.remedies]
        return offered

    def offers(self, action: Action) -> bool:
        return any(remedy.action is action for remedy in self.remedies)


def preview_of(log: Log, path: Path, asked: ImportConfig, replaces_pulls: bool = False) -> Preview:
    answers = Answers(asked.model_copy(update={"takes_close_matches": True}))
    found = Preview(answered=answers.answered)
    try:
        with open_for(log, path, answers) as cells:
            _describe(found, cells)
            try:
                _fill(found, log, cells, answers, replaces_pulls)
            except FileRefused as refusal:
                found.problem = refusal.problem
            found.unread_words = _unread_words(found, cells)
    except Exception as error:
        # Whatever a file does, the page must stand, so that the file can be taken out again.
        found.problem = problem_of(error)
    return found


def _describe(found: Preview, cells: Cells) -> None:
    connection = cells.connection
    # The fullest rows show most, and are neither headings nor totals.
    rows = connection.execute(f"""
        select {sql.listed(cells.columns)} from (
            select rowid as row_no, * from cells where rowid < {SAMPLED_ROWS}
            order by has_extra_cells, list_count([{sql.listed(cells.columns)}]) desc, rowid
            limit {SHOWN_ROWS})
        order by row_no""").fetchall()
    found.first_rows = {
        name: [row[place] or "" for row in rows] for place, name in enumerate(cells.header)
    }
    tops = sql.listed(f"approx_top_k({cell}, {OFFERED_VALUES})" for cell in cells.columns)
    commonest = sql.row(connection, f"select {tops} from cells where rowid < {PROFILED_ROWS}")
    found.values = {name: top or [] for name, top in zip(cells.header, commonest, strict=True)}
    found.sheets, found.assumed_encoding = list(cells.sheets), cells.assumed_encoding
    found.import_config = ImportConfig(
        sheet=cells.sheet, encoding=cells.encoding, has_header=cells.has_header
    )
    found.is_unpivoted, found.is_pull = cells.is_unpivoted, cells.pull is not None
    found.has_known_column = any(map(column_aliases.is_known, cells.header))
    found.system = system.name if (system := systems.of(cells.header)) else None


def _fill(found: Preview, log: Log, cells: Cells, answers: Answers, replaces_pulls: bool) -> None:
    connection, config = cells.connection, settings.load(log.workspace)
    mapped = mapping.decide(log, cells, answers.asked, config)
    found.unsure = mapped.unsure
    # Choosing the dataset takes longest, and need not be done again for the steps below.
    answers.asked = answers.asked.model_copy(update={"dataset": mapped.dataset.name})
    found.could_sum = summed_columns.suggested(cells, mapped.import_config)
    is_undecided = mapped.import_config.kept is None
    categories = custom_columns.suggested(cells, mapped.import_config) if is_undecided else []
    if suggested := [column for column in categories if column not in found.could_sum]:
        # Nobody has decided yet, so the browser starts with these ticked.
        room = kept.MOST_COLUMNS - len(kept_columns.of(log.imports(), config))
        answers.asked = answers.asked.model_copy(
            update={"kept": dict.fromkeys(suggested[:room], "")}
        )
        mapped = mapping.decide(log, cells, answers.asked, config)
    found.import_config, found.is_remembered = mapped.import_config, mapped.earlier is not None
    figures = unused_figures.of(cells, mapped.import_config)
    # The user has seen those that they took out themselves.
    found.unused_figures = {
        column: kind for column, kind in figures.items() if column not in answers.asked.unused
    }
    stored = kept_columns.of(log.imports(), config)
    found.stored_amounts = {each.name: each.label for each in stored if each.is_amount}
    given = found.import_config.mapping.keys() | found.import_config.constants.keys()
    required = mapped.dataset.missing(given)
    found.missing = list(dict.fromkeys(required + mapped.still_to_set(answers.asked)))
    if found.missing:
        return
    options = add.Options(skip_bad_rows=True, dry_run=True, replaces_pulls=replaces_pulls)
    found.added = add.add_cells(log, cells, answers, options)
    found.import_config = found.added.import_config
    for column in found.import_config.read_in_place:
        found.unused_figures.pop(column, None)
    shown = sql.listed(
        _as_shown(name) for name in connection.table("typed").columns if name in FIELDS
    )
    query = f"select {shown} from typed order by row_no limit {PREVIEWED_ROWS}"
    rows = connection.sql(query).to_arrow_table()
    found.rows = rows.rename_columns(list(map(mapped.dataset.own_name, rows.column_names)))
    if found.added.skipped:
        found.bad_rows = connection.sql(f"from skipped limit {PREVIEWED_ROWS}").to_arrow_table()


def _unread_words(found: Preview, cells: Cells) -> dict[str, list[str]]:
    def words(name: str) -> list[str]:
        rows = cells.connection.execute(f"""
            select min({name}) from texts semi join (from bad where field = '{name}') using (row_no)
            where regexp_matches({name}, '\\pL')
            group by lower({name}) order by count(*) desc, 1 limit {OFFERED_WORDS}""").fetchall()
        return [word for (word,) in rows]

    fields = [each.field for each in found.remedies if each.action is Action.EXPLAIN_WORD]
    return {name: words(name) for name in fields}


def _as_shown(name: str) -> str:
    if FIELDS[name].kind is Kind.MONEY:
        return f"{name}::double as {name}"
    return f"instant({name})::timestamp as {name}" if FIELDS[name].kind.is_time else name
