"""Says in words how many rows, units and money some of a file's typed rows hold."""

from collections.abc import Collection

from warehouse import sql
from workspace.plurals import counted

# The first of these that a row has is its units.
UNITS = ("quantity", "units_ordered", "units_picked")


def in_words(
    connection: sql.Connection,
    rows: str,
    fields: Collection[str],
    group: str = "''",
    signed: bool = True,
) -> dict[str, str]:
    """Returns a text such as `2 rows, 9 units, worth 120.00 EUR` for each value of `group`."""

    def column(name: str) -> str:
        return name if name in fields else "null::double"

    units = f"coalesce({sql.listed(f'nullif({column(name)}, 0)' for name in UNITS)})"
    amount = f"coalesce({column('line_value')}, {column('unit_price')} * {units})"
    if "order_value" in fields and {"line_value", "unit_price"}.isdisjoint(fields):
        # Each line repeats the value of its order.
        amount = (
            f"order_value / count(order_value) over (partition by {group}, company_id, order_id)"
        )
    if not signed:
        units, amount = f"abs({units})", f"abs({amount})"
    found = connection.execute(f"""
        select label, sum(row_count), sum(units), list(
            concat_ws(' ', format('{{:,.2f}}', amount), currency) order by currency
        ) filter (amount is not null)
        from (
            select label, currency, count(*) as row_count, sum(units) as units,
                sum(amount) as amount
            from (
                select {group} as label, upper({column("currency")}::varchar) as currency,
                    {units} as units, {amount}::double as amount
                from {rows})
            group by all)
        group by label""").fetchall()
    return {label: _sums(*sums) for label, *sums in found}


def _sums(rows: int, units: float | None, amounts: list[str] | None) -> str:
    parts = [counted(rows, "row")]
    if units is not None:
        parts.append(f"{units:,.10g} {'unit' if abs(units) == 1 else 'units'}")
    if amounts:
        parts.append(f"worth {' and '.join(amounts)}")
    return ", ".join(parts)
