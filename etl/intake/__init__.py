"""From a file's cells to typed rows. stages.py says what each stage takes and gives."""

from dataclasses import replace
from functools import partial

from etl.intake import (
    bad_rows,
    mapping,
    order_rows,
    product_rows,
    remembered,
    repeats,
    row_types,
    texts,
)
from etl.intake.shaping import order_totals, subtotals
from etl.intake.stages import Rows
from etl.intake.typing_rows import type_rows
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store.log import Log
from workspace.settings import Settings


def read_rows(
    log: Log,
    cells: Cells,
    config: Settings,
    answers: Answers,
    skip_bad_rows: bool,
    is_unattended: bool,
) -> Rows:
    mapped = mapping.decide(log, cells, answers.asked, config, is_unattended)
    mapping.check(mapped, answers.asked, cells.header)
    as_text = texts.select(cells, mapped)
    as_text = texts.spelled_as_stored(cells.connection, as_text, log, config.zone)
    earlier_answer = partial(remembered.answer, log, cells, mapped, config.zone, answers.asked)
    typed = type_rows(
        cells, as_text, mapped.import_config, answers, earlier_answer, config.time_zone
    )
    typed = subtotals.leave_out(cells, mapped, typed, answers)
    typed = row_types.sort_out(cells, mapped, typed, answers)
    typed = product_rows.excuse_faults(cells.connection, typed)
    typed = order_totals.leave_out(cells.connection, typed)
    typed = repeats.deduplicate(cells, typed)
    typed = order_rows.check_agreement(cells.connection, typed)
    rows = bad_rows.set_aside(cells, typed, skip_bad_rows)
    order_rows.count_days_from_first_line(cells.connection, rows)
    return replace(
        order_rows.join_split_lines(cells, rows), row_types=typed.row_types, unsure=mapped.unsure
    )
