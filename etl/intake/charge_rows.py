"""Makes charges positive and reversals negative, counts a repeat once, and reads statuses."""

from dataclasses import replace

from etl.intake.stages import Mapped, Typed
from etl.problems import FileWarning, Question, WarningKind
from etl.questions import Answers
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.datasets import CHARGES
from workspace.plurals import counted, some

MOST_NAMED = 8
NAME, TITLE = "charge_sign", "Which amounts are charges?"
CHOICES = {
    "positive": "The positive ones. Negative ones were paid back.",
    "negative": "The negative ones. Positive ones were paid back.",
}


def settle(cells: Cells, mapped: Mapped, typed: Typed, answers: Answers) -> Typed:
    if typed.dataset.name != CHARGES:
        return typed
    typed = _with_signs(cells.connection, mapped, _without_repeats(cells, typed), answers)
    return _with_statuses(cells.connection, typed) if "charge_status" in typed.fields else typed


def _with_statuses(connection: sql.Connection, typed: Typed) -> Typed:
    """Says which statuses take charges out."""
    # Under `Dispute Status`, it is the dispute that was won or cancelled, and not the charge.
    connection.execute(
        """update typed set charge_status = 'Dispute ' || charge_status
        where speaks_of_dispute(?)
            and not (speaks_of_dispute(charge_status) or speaks_of_repayment(charge_status))""",
        [" ".join(typed.import_config.mapping.get("charge_status", []))],
    )
    count, statuses = sql.row(
        connection,
        """select count(*), list(distinct charge_status order by charge_status) from typed
        where amount > 0 and is_waived(charge_status)""",
    )
    if not count:
        return typed
    named = some(statuses, MOST_NAMED)
    facts = f"The status takes {counted(count, 'charge')} out of the amount charged: {named}."
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.HOW_READ, facts)])


def _without_repeats(cells: Cells, typed: Typed) -> Typed:
    """Leaves out a numbered row that repeats another in every cell, mapped or not."""
    if "charge_id" not in typed.fields:
        return typed
    every_cell = sql.listed(f"cells.{cell}" for cell in cells.columns)
    count = sql.value(
        cells.connection,
        f"""delete from typed where row_no in (
            select row_no from typed inner join cells on row_no = cells.rowid
            where charge_id is not null and row_no not in (select row_no from bad)
            qualify row_number() over (partition by {every_cell} order by row_no) > 1)""",
    )
    if not count:
        return typed
    facts = f"Left out as exact repeats of a numbered charge: {counted(count, 'row')}."
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.ROWS_JOINED, facts)])


def _with_signs(
    connection: sql.Connection, mapped: Mapped, typed: Typed, answers: Answers
) -> Typed:
    """Goes by the layout's sign, as a later file may hold nothing but reversals.

    A new layout takes the sign of its total, because no more is paid back than was charged.
    """
    total, negative, positive = sql.row(
        connection,
        """select coalesce(sum(amount), 0), count(*) filter (amount < 0),
            count(*) filter (amount > 0) from typed""",
    )
    before = mapped.earlier.reading.answers.get(NAME) if mapped.earlier else None
    sign = answers.given(NAME) or before or ("negative" if total < 0 else "positive")
    if total or before:
        kept = {"answers": typed.import_config.answers | {NAME: sign}}
        typed = replace(typed, import_config=typed.import_config.model_copy(update=kept))
    if sign == "positive" and not negative:
        return typed
    if sign == "negative":
        connection.execute("update typed set amount = -amount")
    facts = f"The {sign} amounts are read as charges"
    if reversals := positive if sign == "negative" else negative:
        facts += f", and {counted(reversals, 'row')} with the other sign as paid back"
    answers.to(Question(NAME, f"{facts}.", TITLE, CHOICES), sign)
    warning = FileWarning(WarningKind.HOW_READ, f"{facts}.", question=NAME)
    return replace(typed, warnings=[*typed.warnings, warning])
