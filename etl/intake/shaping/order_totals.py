"""Rows without a product that hold the value of their order's lines, as some ERPs list them."""

from dataclasses import replace

from etl.intake.stages import Typed
from etl.problems import FileWarning, WarningKind
from warehouse import sql
from workspace.plurals import counted


def leave_out(connection: sql.Connection, typed: Typed) -> Typed:
    if not {"variant_id", "line_value"} <= set(typed.fields):
        return typed
    # Freight without a product can equal the goods by chance, but not on most orders that have it.
    count = sql.value(
        connection,
        """delete from typed where row_no in (
            with unnamed as (
                select row_no, company_id, order_id, line_value from typed
                where variant_id is null and line_value is not null and problem is null)
            select row_no from unnamed inner join (
                select company_id, order_id, sum(line_value) as of_lines from typed
                semi join unnamed using (company_id, order_id)
                where variant_id is not null group by all
            ) using (company_id, order_id)
            qualify abs(line_value - of_lines) < 0.01
                and avg((abs(line_value - of_lines) < 0.01)::int) over () > 0.5)""",
    )
    if not count:
        return typed
    facts = f"Left out as the total of its order's lines: {counted(count, 'row')}."
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.ROWS_LEFT_OUT, facts)])
