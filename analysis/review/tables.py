"""The short tables of a review."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from analysis import cycle_time as cycle
from analysis import order_lists, scope, segments, service, targets
from analysis.query_context import QueryContext, Row
from warehouse import catalogue, sql
from warehouse.metrics import MEASURES
from warehouse.metrics.columns import Column, Unit
from warehouse.metrics.dimensions import UNKNOWN, Level

MOST_BREAKDOWNS, MOST_TRIED, MOST_VALUES = 4, 10, 200
NOT_RECORDED = "Not recorded"


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    rows: list[Row]
    note: str = ""


def known(name: str, label: str | None = None) -> Column:
    column = catalogue.COLUMNS[name]
    return replace(column, label=label or column.label)


def own(name: str, unit: Unit, label: str) -> Column:
    return Column(name, unit, label, "")


def table(title: str, columns: Iterable[Column], rows: list[Row], note: str = "") -> Table:
    """Makes a table, without the columns that hold nothing."""
    return Table(title, [c for c in columns if any(c.name in row for row in rows)], rows, note)


def filled(**values: object) -> Row:
    return {name: value for name, value in values.items() if value is not None}


def rates(context: QueryContext, names: Sequence[str], with_targets: bool) -> Table:
    total, before = context.total("otif"), context.total_before("otif")
    rows = [
        filled(
            rate=MEASURES[name].label,
            reached=total[name],
            target=targets.of(context, name).common if with_targets else None,
            before=before.get(name),
            net=service.net(name, total),
            orders=total[str(MEASURES[name].rests_on)],
        )
        for name in names
    ]
    columns = [
        own("rate", Unit.TEXT, "Measure"),
        own("reached", Unit.PERCENT, scope.period(context)),
        own("target", Unit.PERCENT, "Target"),
        own("before", Unit.PERCENT, scope.period_before(context) or ""),
        own("net", Unit.PERCENT, "Net of excused"),
        own("orders", Unit.COUNT, "Orders judged"),
    ]
    return table("Summary", columns, rows)


def volume(context: QueryContext) -> Table | None:
    """Makes the table of how much was due, and how fully and accurately it was sent."""
    periods = {scope.period(context): context}
    earlier = context.before()
    if earlier and context.sums_before("otif"):
        periods[scope.period(earlier)] = earlier
    rows = [each.total("volume") | {"name": name} for name, each in periods.items()]
    figures = (
        "orders",
        "lines",
        "units_sent",
        "line_fill_pct",
        "unit_fill_pct",
        "line_accuracy_pct",
    )
    columns = [own("name", Unit.TEXT, "Period"), *map(known, figures)]
    note = "Of the orders that were due in the period, and are not cancelled."
    return table("Volume and accuracy", columns, rows, note) if "orders" in rows[0] else None


def transit(context: QueryContext) -> Table | None:
    """Makes the table of each carrier's time from shipped to delivered."""
    found = context.by_own(from_stage=["shipped"], to_stage=["delivered"]).query(
        "stages", "carrier"
    )
    rows = context.fetch(found.largest_first("orders"), MOST_VALUES).rows
    if all(row["carrier"] == UNKNOWN for row in rows):
        return None
    named = [row | {"carrier": NOT_RECORDED} if row["carrier"] == UNKNOWN else row for row in rows]
    columns = [
        *map(known, ("carrier", "orders", "median_hrs")),
        known("p90_hrs", "Nine in ten within"),
    ]
    note = "From shipped to delivered, of the orders delivered in the period."
    return table("Transit times", columns, named, note)


def months(year: QueryContext) -> Table | None:
    rows = [row for row in year.over_time("otif", "month") if row["judged_orders"]]
    columns = [known("period", "Month"), *map(known, ("judged_orders", *service.RATE_COLOURS))]
    return table("Twelve months", columns, rows) if len(rows) > 1 else None


def reasons(context: QueryContext) -> Table | None:
    """Makes the table of reasons for misses, or None if no miss has one."""
    found = context.rows("reasons", limit=MOST_VALUES)
    explained = [row for row in found if row["miss_reason"] != UNKNOWN]
    if not explained:
        return None
    rows = [row | {"party": None if row["party"] == UNKNOWN else row["party"]} for row in explained]
    rows += [
        {"miss_reason": NOT_RECORDED, "orders": row["orders"]}
        for row in found
        if row["miss_reason"] == UNKNOWN
    ]
    columns = [
        *(known("miss_reason"), known("party", "Whose"), known("is_excused")),
        known("orders", "Missed"),
    ]
    return table("Reasons", columns, [filled(**row) for row in rows])


def cycle_time(context: QueryContext) -> Table | None:
    total, before = context.total("cycle_time"), context.total_before("cycle_time")
    rows = [
        filled(
            step=goal.title,
            median=total[goal.median],
            before=before.get(goal.median),
            p90=total[goal.p90],
            orders=total[goal.orders],
        )
        for goal in (cycle.TO_SHIP, cycle.TO_DELIVER)
        if goal.median in total
    ]
    columns = [
        own("step", Unit.TEXT, "From the order"),
        own("median", Unit.HOURS, "Median"),
        own("before", Unit.HOURS, "Median before"),
        own("p90", Unit.HOURS, "Nine in ten within"),
        own("orders", Unit.COUNT, "Orders"),
    ]
    note = "Of the orders that left in the period. Nights and weekends count."
    return table("Cycle time", columns, rows, note) if rows else None


def breakdowns(context: QueryContext) -> list[Table]:
    """Splits the leading rate by the first few dimensions in which the orders differ."""
    total = context.total("otif")
    if not total[order_lists.of_misses(total)]:
        return []
    custom = [
        each.name
        for each in context.gateway.kept
        if Level.ORDER in each.dimension.levels and not each.dimension.follows_outcome
    ]
    client = [] if len(context.gateway.clients) == 1 else ["client_id"]
    tried = [*client, "site_id", "carrier", *custom, "service_level", "dest_region"]
    found: list[Table] = []
    for dimension in tried[:MOST_TRIED]:
        split = _breakdown(context, dimension)
        # A column may be both mapped and kept.
        if len(split.rows) > 1 and all(split.rows != each.rows for each in found):
            found.append(split)
        if len(found) == MOST_BREAKDOWNS:
            break
    return found


def _breakdown(context: QueryContext, dimension: str) -> Table:
    total = context.total("otif")
    rate, missed = service.leading_rate(total), order_lists.of_misses(total)
    judged, by = str(MEASURES[rate].rests_on), segments.with_name(context, dimension)
    named = f"coalesce(nullif({sql.identifier(by[-1])}, '{UNKNOWN}'), '{NOT_RECORDED}')"
    query = context.query("otif", *by).refined(f"""
        select {named} as name, {judged}, {missed}, {rate} from report
        where {judged} > 0 order by {missed} desc, {judged} desc, name""")
    label = segments.label(context, dimension)
    columns = [
        own("name", Unit.TEXT, label),
        *(known(judged, "Orders"), known(missed, "Missed"), known(rate)),
    ]
    return Table(f"By {label}", columns, context.fetch(query, MOST_VALUES).rows)
