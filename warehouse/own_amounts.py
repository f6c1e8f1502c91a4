"""SQL that puts the user's own amounts into a list or a breakdown, as two columns each."""

from warehouse import sql
from warehouse.catalogue import kept
from warehouse.gateway import Gateway

# The struct in which `with_totals` gives them.
COLUMN = "own_amounts"


def totals(gateway: Gateway) -> dict[str, str]:
    """For each amount and its currency, an aggregate over the rows of the mart.

    An amount is empty where it is in several currencies.
    """
    columns = {}
    for each in gateway.amounts:
        its_rows = f"filter (amount = {sql.literal(each.name)})"
        is_mixed = f"count(distinct coalesce(currency, '')) {its_rows} > 1"
        value, currency = (column.name for column in each.amount_columns)
        columns[value] = f"if({is_mixed}, null, sum(amount_value) {its_rows})"
        columns[currency] = f"if({is_mixed}, '{kept.MULTIPLE}', min(currency) {its_rows})"
    return columns


def by_order(columns: dict[str, str]) -> str:
    named = sql.listed(f"{value} as {sql.identifier(name)}" for name, value in columns.items())
    return f"select order_key, {named} from {kept.AMOUNTS_MART} group by order_key"


def with_totals(report: str, packed: str) -> str:
    """Adds the totals to a report that has a row for each segment.

    As in the report `amounts`, they are without cancelled orders and the period before.
    """
    return f"""
        select own_rows.*, {COLUMN} from ({report}) as own_rows left join (
            select segment, {packed} as {COLUMN}
            from {kept.AMOUNTS_MART} inner join (select order_key, segment from selected)
                using (order_key)
            where not is_cancelled and (due_date < getvariable('first_day')) is not true
            group by segment
        ) as totals on own_rows.segment is not distinct from totals.segment"""
