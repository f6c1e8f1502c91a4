"""Counts a refund once where a file of returns repeats it on each of the return's products."""

from dataclasses import replace

from etl.intake.stages import Typed
from etl.problems import FileWarning, WarningKind
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS
from workspace.plurals import counted

# In fewer returns, the products may have the same amount by chance.
FEWEST_RETURNS = 3


def count_once(connection: sql.Connection, typed: Typed) -> Typed:
    """Leaves such an amount on the return's first row, and sets it to zero on the others.

    Every return of several products must have one amount on all its rows. So has a shop with a
    single price, but there a unit comes to the same amount in every return.
    """
    if typed.dataset.name != RETURNS or not {"variant_id", "refunded_amount"} <= set(typed.fields):
        return typed
    owners = ("company_id", "client_id", "order_id")
    known_by = [name for name in ("return_id", "return_date") if name in typed.fields][:1]
    key = sql.listed([*(name for name in owners if name in typed.fields), *known_by])
    units = "quantity" if "quantity" in typed.fields else "1"
    connection.execute(f"""create or replace table several_products as
        select list(row_no order by row_no)[2:] as later_rows,
            min(refunded_amount) = max(refunded_amount) as has_one_amount,
            list(abs(refunded_amount / nullif({units}, 0))) as unit_amounts
        from typed where refunded_amount <> 0
        group by {key} having min(variant_id) <> max(variant_id)""")
    count, is_repeated = sql.row(
        connection,
        """select count(*),
            bool_and(has_one_amount) and len(list_distinct(flatten(list(unit_amounts)))) > 1
        from several_products""",
    )
    if count < FEWEST_RETURNS or not is_repeated:
        return typed
    connection.execute("""update typed set refunded_amount = 0
        where row_no in (select unnest(later_rows) from several_products)""")
    facts = (
        f"{typed.import_config.source_of('refunded_amount')} is the same on all products of a "
        f"return, so it is counted once in {counted(count, 'return')}."
    )
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.ROWS_JOINED, facts)])
