"""What an import says about the user's own amounts: how each counts, and what is left out."""

from collections.abc import Mapping
from typing import NamedTuple

from etl.intake.stages import Typed
from etl.intake.typing_rows import with_counts
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.store.records import Per
from warehouse import sql
from workspace.plurals import counted


class Evidence(NamedTuple):
    """What the orders that have an amount on several rows show."""

    repeating: int
    varying: int
    # The number of an order in which it varies.
    example: str | None
    # Whether a line has it on several deliveries, and whether those differ.
    has_deliveries: bool
    varies_in_a_line: bool


def on_unread(
    connection: sql.Connection, column: str, cell: str, typed: Typed
) -> list[FileWarning]:
    """Warns of the cells that hold no amount, and of the amounts on returns."""
    warnings = []
    words = connection.execute(f"""
        select texts.{cell}, count(*) as cells from texts semi join typed using (row_no)
        inner join numbers on texts.{cell} = numbers.cell
        where not is_empty and numbers.cell not in (select cell from parsed_amounts)
        group by all order by cells desc, 1""").fetchall()
    if words:
        cells = counted(sum(count for _, count in words), "cell")
        facts = f"{column} holds no amount in {cells}, which no total counts: {with_counts(words)}."
        warnings.append(FileWarning(WarningKind.READ_AS_EMPTY, facts))
    on_returns = f"""select count(*) from texts semi join typed_returns using (row_no)
        where {cell} in (select cell from parsed_amounts where value <> 0)"""
    if typed.return_fields and (rows := sql.value(connection, on_returns)):
        facts = f"Not in the total of {column}: the amounts of {counted(rows, 'return')}."
        warnings.append(FileWarning(WarningKind.ROWS_LEFT_OUT, facts))
    return warnings


def on_reading(
    column: str,
    per: Per | None,
    before: Per | None,
    evidence: Evidence,
    totals: Mapping[Per | None, list[str]],
) -> list[FileWarning]:
    """Says how an amount counts and what it comes to, and warns where that is in doubt."""
    if not totals[per]:
        return [FileWarning(WarningKind.HOW_READ, f"{column} has no amount in any row.")]
    facts = f"{column} {_how(per, evidence)}. It comes to {' and '.join(totals[per])} here"
    remedies: tuple[Remedy, ...] = ()
    if totals[per] != totals[Per.ROW]:
        facts += f", and row by row it would be {' and '.join(totals[Per.ROW])}"
        remedies = (Remedy(Action.SUM_ROWS, column, "if each row has its own amount"),)
    elif evidence.repeating > evidence.varying and per is not Per.ORDER:
        facts += f". In {counted(evidence.repeating, 'order')} its rows are all the same"
        remedies = (Remedy(Action.SUM_ONCE, column, "if those only repeat the order's amount"),)
    warnings = [FileWarning(WarningKind.HOW_READ, f"{facts}.", remedies)]
    if per is Per.ORDER and evidence.varying:
        facts = (
            f"{column} differs between the rows of {counted(evidence.varying, 'order')}, such as "
            f"{evidence.example}. There it cannot count once, so those rows add up."
        )
        warnings.append(FileWarning(WarningKind.CHANGES_STORED, facts))
    if before is Per.ORDER and per is not Per.ORDER:
        facts = (
            f"In earlier files of this layout, {column} counted once for each order. They stay as "
            "they were read, until you add them again."
        )
        warnings.append(FileWarning(WarningKind.CHANGES_STORED, facts))
    return warnings


def _how(per: Per | None, evidence: Evidence) -> str:
    if per is None:
        return "is on one row of each order, so it counts once for each order"
    if per is Per.ORDER:
        is_shown = evidence.repeating and not evidence.varying
        why = "never varies within an order, so it " if is_shown else ""
        return f"{why}counts once for each order"
    why = f"varies within {counted(evidence.varying, 'order')}, so it " if evidence.varying else ""
    if per is Per.LINE and evidence.has_deliveries:
        return f"{why}adds up line by line, and counts once for the deliveries of one line"
    return f"{why}adds up over the rows of an order"
