"""Every value of a dimension in one table, the same across another, and how late the late are."""

from typing import Any

from analysis import chart_data, segments, service, targets, words
from analysis.chart_data import Bar, Cell, HeatMap, Ranking
from analysis.query_context import Query, QueryContext, Row
from warehouse import sql
from warehouse.metrics import MEASURES

MONTHS = "month"
MOST_ROWS, MOST_COLUMNS = 25, 12
# The distance from the target at which a cell has its full colour.
FULL_COLOUR_PTS = 10


def table(context: QueryContext, dimension: str) -> Query:
    """Returns the scorecard of a dimension, the values with the most misses first."""
    by = segments.with_name(context, dimension)
    query = context.query("scorecard", *by).largest_first("missed", "orders")
    if targets.of(context, service.leading_rate(context.total("otif"))).hold_for(dimension):
        return query
    return query.refined(
        "select * replace (null::double as target_pct, null::double as gap_pts) from report"
    )


def across_query(context: QueryContext, dimension: str, across: str) -> Query:
    by = segments.with_name(context, dimension)
    keys = sql.listed(map(sql.identifier, [*by, "period" if across == MONTHS else across]))
    return context.query("otif", *by, across).refined(f"""
        select {keys}, judged_orders, on_time_pct, in_full_pct, otif_pct, unit_fill_pct
        from report""")


def matrix(context: QueryContext, dimension: str, across: str) -> HeatMap:
    """The leading rate for the busiest values, in the last months or the busiest of `across`."""
    rate = service.leading_rate(context.total("otif"))
    column = "period" if across == MONTHS else across
    down, right = sql.identifier(dimension), sql.identifier(column)
    column_order = "period desc" if across == MONTHS else f"column_orders desc, {right}"
    rows = context.fetch(
        context.query("otif", dimension, across).refined(f"""
            select *, dense_rank() over (order by row_orders desc, {down}) as row_no,
                dense_rank() over (order by {column_order}) as column_no
            from (
                select *, sum(orders) over (partition by {down}) as row_orders,
                    sum(orders) over (partition by {right}) as column_orders
                from report where {rate} is not null and {right} is not null)
            qualify row_no <= {MOST_ROWS} and column_no <= {MOST_COLUMNS} order by row_no""")
    ).rows
    aims, overall = targets.of(context, rate), context.total("otif").get(rate, 0)
    # Where clients' targets differ, a site or a carrier has none.
    whose = next((each for each in (dimension, across) if aims.hold_for(each)), None)

    def mark(row: Row) -> float:
        aim = aims.of_segment(whose, row) if whose else None
        return overall if aim is None else aim

    def title(column: Any) -> str:
        return f"{column:%b %Y}" if across == MONTHS else segments.name_of(context, across, column)

    cells = {(row[dimension], row[column]): _cell(row, rate, mark(row)) for row in rows}
    reference = "its target" if whose else f"the overall {words.percent(overall)}"
    values = list(dict.fromkeys(row[dimension] for row in rows))
    columns = sorted({row[column] for row in rows})
    legend = f"{MEASURES[rate].label}. Orange is below {reference}, and blue above."
    if any(cell.orders < service.ENOUGH_TO_RANK for cell in cells.values()):
        legend += f" Grey, in brackets, has under {service.ENOUGH_TO_RANK} orders."
    if len(values) == MOST_ROWS or len(columns) == MOST_COLUMNS:
        shown = (
            f"last {MOST_COLUMNS} months" if across == MONTHS else f"{MOST_COLUMNS} busiest columns"
        )
        legend += f" Only {MOST_ROWS} rows and the {shown} fit. The export has all."
    return HeatMap(
        {str(each): title(each) for each in columns},
        {value: segments.name_of(context, dimension, value) for value in values},
        [[cells.get((value, each), chart_data.NO_CELL) for each in columns] for value in values],
        [legend],
    )


def _cell(row: Row, rate: str, mark: float) -> Cell:
    orders, shortfall = row[str(MEASURES[rate].rests_on)], mark - row[rate]
    if orders < service.ENOUGH_TO_RANK:
        return Cell(0, f"({words.percent(row[rate])})", orders)
    return Cell(shortfall / FULL_COLOUR_PTS, words.percent(row[rate]), orders)


def how_late(context: QueryContext) -> Ranking:
    # The bands' names begin with their first day, so they come in their order.
    rows = [row for row in context.rows("otif", "days_late_band") if row["not_on_time"]]
    missed = sum(row["not_on_time"] for row in rows)
    bars = [
        Bar(
            words.value("days_late_band", row["days_late_band"]),
            row["not_on_time"],
            f"{row['not_on_time']:,} ({words.percent(100 * row['not_on_time'] / missed)})",
            chart_data.BAD,
            key=row["days_late_band"],
        )
        for row in rows
    ]
    note = "An order that is still open counts its days up to the end of the data."
    return Ranking(bars, "Orders that are not on time", [note] if bars else [])


def products(context: QueryContext, dimension: str, with_misses_only: bool) -> Query:
    """The lines by product, category or the like, those with the most misses first."""
    found = context.query("lines", *segments.with_name(context, dimension))
    if with_misses_only:
        found = found.refined("from report where lines_missed > 0")
    return found.largest_first("lines_missed", "units_short")
