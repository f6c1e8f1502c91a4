"""From a file's cells to typed rows: mapped, read, and with the bad ones set aside."""

from dataclasses import dataclass
from functools import partial

from etl import bad_rows, furniture, keys, mapping, order_rows, values
from etl.log import Log
from etl.questions import Answers
from etl.reading.cells import Cells
from etl.records import Reading
from etl.typing_rows import type_rows
from warehouse import datasets, sql
from warehouse.datasets import Later
from workspace.errors import Refused
from workspace.settings import Settings


@dataclass
class Rows:
    """Describes the table `typed`."""

    fields: list[str]
    reading: Reading
    count: int
    skipped: int
    notes: list[str]


def read_rows(
    log: Log,
    cells: Cells,
    config: Settings,
    answers: Answers,
    skip_bad_rows: bool,
    is_unattended: bool,
) -> Rows:
    connection = cells.connection
    values.prepare(connection)
    mapped = mapping.decide(log, cells, answers.asked, config.zone, is_unattended)
    mapping.check(mapped, answers.asked, cells.header)
    target = datasets.get(str(mapped.reading.dataset))
    notes = mapped.notes + furniture.find(cells, target, mapped.reading)
    if cells.is_encoding_assumed:
        notes.append("The file is not Unicode, so its letters are read as Western European.")
    remembered = partial(mapping.remembered_answer, log, cells, mapped, config.zone, answers.asked)
    typed = type_rows(cells, mapped.reading, answers, remembered, config.time_zone is not None)
    notes += typed.notes
    if identical := keys.settle_repeats(connection, target, typed.fields):
        notes.append(f"Counted once: {identical:,} rows that repeat another exactly.")
    if keys.has_lines(target, typed.fields):
        order_rows.find_disagreements(connection, typed.fields)
    skipped = bad_rows.set_aside(cells, mapped.reading, typed.fields)
    count = sql.value(connection, "select count(*) from typed")
    if skipped and not skip_bad_rows:
        raise bad_rows.refusal(connection)
    if skipped and not count:
        raise Refused(str(bad_rows.refusal(connection)).rpartition("\n")[0] + "\nNo row is left.")
    if not count and target.later is not Later.IS_THE_LIST:
        raise Refused("The file has a header but no rows.")
    return Rows(typed.fields, typed.reading, count, skipped, notes)
