"""What adding a file would do, and what is still to be answered, without storing anything."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from etl import add
from etl.intake import mapping, values
from etl.problems import Problem, Question, problem_of
from etl.questions import Answers
from etl.sources.cells import Cells
from etl.store.log import Log
from etl.store.records import Reading
from warehouse import sql
from warehouse.catalogue import datasets
from warehouse.catalogue.fields import FIELDS, Kind
from workspace import settings

if TYPE_CHECKING:
    from pyarrow import Table

SAMPLED_ROWS, EXAMPLES, PREVIEWED_ROWS = 500, 3, 100


@dataclass
class Preview:
    """Filled as far as the file could be read."""

    examples: dict[str, list[str]] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    is_remembered: bool = False
    # Fields that need a column or a value before the file can be added.
    missing: list[str] = field(default_factory=list)
    # The questions that have an answer. An open one is the problem.
    settled: list[tuple[Question, str]] = field(default_factory=list)
    problem: Problem | None = None
    added: add.Added | None = None
    rows: "Table | None" = None
    bad_rows: "Table | None" = None


def preview_of(log: Log, path: Path, asked: Reading) -> Preview:
    answers = Answers(asked)
    found = Preview(settled=answers.settled)
    try:
        with add.open_for(log, path, answers) as cells:
            _fill(found, log, cells, answers)
    except Exception as error:
        # Whatever a file does, the page must stand, so that the file can be taken out again.
        found.problem = problem_of(error)
    return found


def _fill(found: Preview, log: Log, cells: Cells, answers: Answers) -> None:
    connection = cells.connection
    lists = sql.listed(
        f"list({cell} order by rowid) filter ({cell} is not null)" for cell in cells.columns
    )
    sampled = sql.row(
        connection,
        f"select {lists} from cells where rowid < {SAMPLED_ROWS} and not has_extra_cells",
    )
    found.examples = {
        name: list(dict.fromkeys(texts or []))[:EXAMPLES]
        for name, texts in zip(cells.header, sampled, strict=True)
    }
    found.sheets, found.reading = list(cells.sheets), Reading(sheet=cells.sheet)
    values.prepare(connection)
    mapped = mapping.decide(log, cells, answers.asked, settings.load(log.home).zone)
    found.reading, found.is_remembered = mapped.reading, mapped.earlier is not None
    given = found.reading.mapping.keys() | found.reading.constants.keys()
    required = [
        name for name in datasets.get(str(found.reading.dataset)).required if name not in given
    ]
    found.missing = list(dict.fromkeys(required + mapped.still_to_set(answers.asked)))
    if found.missing:
        return
    found.added = add.add_cells(log, cells, answers, add.Options(skip_bad_rows=True, dry_run=True))
    found.reading = found.added.reading
    shown = sql.listed(
        _as_shown(name) for name in connection.table("typed").columns if name in FIELDS
    )
    query = f"select {shown} from typed order by row_no limit {PREVIEWED_ROWS}"
    found.rows = connection.sql(query).to_arrow_table()
    if found.added.skipped:
        found.bad_rows = connection.sql(f"from skipped limit {PREVIEWED_ROWS}").to_arrow_table()


def _as_shown(name: str) -> str:
    if FIELDS[name].kind is Kind.MONEY:
        return f"{name}::double as {name}"
    return f"instant({name})::timestamp as {name}" if FIELDS[name].kind.is_time else name
