"""From a file's cells to typed rows. stages.py says what each stage takes and gives."""

from dataclasses import replace
from functools import partial

from etl.intake import (
    bad_rows,
    charge_rows,
    customer_keys,
    doubts,
    inbound_units,
    mapping,
    mapping_check,
    order_rows,
    product_rows,
    remembered,
    repeated_refunds,
    repeats,
    row_types,
    scales,
    summed_cells,
    summed_rows,
    tax_and_shipping,
    texts,
    unreturned_rows,
)
from etl.intake.shaping import missing_years, order_totals, repeated_totals, subtotals
from etl.intake.stages import Mapped, Rows
from etl.intake.stock import quantities, statuses, units
from etl.intake.typing_rows import type_rows
from etl.problems import FileRefused
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store import customer_secret
from etl.store.log import Log
from workspace.settings import Settings


def read_rows(
    log: Log,
    cells: Cells,
    config: Settings,
    answers: Answers,
    skip_bad_rows: bool,
    is_unattended: bool,
    is_dry_run: bool = False,
) -> Rows:
    mapped = mapping.decide(log, cells, answers.asked, config, is_unattended)
    if customer_keys.column_of(mapped.import_config) and not is_dry_run:
        customer_secret.keep(log)
    try:
        rows = _read_as_mapped(log, cells, config, answers, skip_bad_rows, mapped)
    except FileRefused as refusal:
        # A close match may be just what the file lacks.
        refusal.problem = replace(refusal.problem, proposal=mapped.proposal)
        raise
    return replace(rows, unsure=mapped.unsure, proposal=mapped.proposal)


def _read_as_mapped(
    log: Log, cells: Cells, config: Settings, answers: Answers, skip_bad_rows: bool, mapped: Mapped
) -> Rows:
    mapping_check.check(mapped, answers.asked, cells.header)
    customer_keys.refuse_other_uses(cells, mapped.import_config, answers.asked)
    scales.ask_if_still_scaled(cells, mapped, answers)
    doubts.ask_about_dates(mapped, answers)
    missing_years.complete(cells, mapped, answers)
    as_text = texts.select(log, cells, mapped)
    mapped, as_text = repeated_totals.count_once(cells, mapped, as_text, answers)
    as_text = texts.spelled_as_stored(cells.connection, as_text, log, config.zone)
    earlier_answer = partial(remembered.answer, log, cells, mapped, config.zone, answers.asked)
    typed = type_rows(
        cells, as_text, mapped.import_config, answers, earlier_answer, config.time_zone
    )
    typed = inbound_units.as_units_picked(cells.connection, typed)
    quantities.add_further_columns(cells, as_text, typed)
    typed = order_totals.leave_out(cells.connection, typed)
    typed = subtotals.leave_out(cells, mapped, typed, answers)
    typed = row_types.sort_out(log, cells, mapped, typed, answers)
    typed = unreturned_rows.leave_out(cells.connection, typed)
    typed = quantities.complete_stock(cells.connection, typed)
    typed = quantities.settle_available(cells.connection, typed)
    typed = statuses.give_meanings(cells.connection, mapped, typed, answers)
    typed = units.convert(cells.connection, typed)
    typed = product_rows.excuse_faults(cells.connection, typed)
    typed = summed_cells.read(cells, mapped, typed)
    typed = summed_rows.total_orders(cells, mapped, typed)
    typed = repeats.deduplicate(cells, typed)
    typed = repeated_refunds.count_once(cells.connection, typed)
    typed = charge_rows.settle(cells, mapped, typed, answers)
    doubts.ask_about_amounts(cells, mapped, typed, answers)
    tax_and_shipping.add_up(cells, mapped, typed, answers)
    tax_and_shipping.tell_what_the_value_includes(cells, mapped, typed, answers)
    typed = order_rows.check_agreement(cells.connection, typed)
    rows = bad_rows.set_aside(cells, typed, skip_bad_rows)
    order_rows.count_days_from_first_line(cells.connection, rows)
    rows = order_rows.join_split_lines(cells, rows)
    rows = summed_rows.total_lines(cells, mapped, rows)
    return replace(rows, row_types=typed.row_types, return_fields=typed.return_fields)
