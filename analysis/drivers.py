"""Why the service level moved against the period before."""

from collections.abc import Iterator
from dataclasses import dataclass

from analysis import chart_data, scope, segments, words
from analysis.chart_data import Bar, Ranking
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse import filter_values, sql

MOST_SEGMENTS, DRAWN = 60, 12


@dataclass(frozen=True)
class Drivers:
    sentence: Sentence
    # What each segment's doing better or worse did to the total, and what its share's shift did.
    by_rate: Ranking
    by_mix: list[float]


def standing_out(context: QueryContext) -> Iterator[tuple[str, Row]]:
    """For each dimension, the segment that stands out most in the direction of the change."""
    if not context.before():
        return
    for name in segments.of_orders(context):
        if _can_explain(context, name):
            rows = [row for row in context.rows("otif_drivers", name) if "stands_out_pts" in row]
            if len(rows) > 1:
                furthest = min if rows[0]["total_change_pts"] < 0 else max
                yield name, furthest(rows, key=lambda row: row["stands_out_pts"])


def _can_explain(context: QueryContext, name: str) -> bool:
    dimension = context.gateway.dimensions[name]
    return (
        dimension.is_searched
        and not dimension.follows_outcome
        and len(context.selection.where.get(name, ())) != 1
        # A filter on a column in which lines differ would open more orders than were counted.
        and not filter_values.is_mixed(context.gateway, name)
        and 1 < len(segments.values(context, name)) <= MOST_SEGMENTS
    )


def explain(context: QueryContext, dimension: str) -> Drivers:
    largest = context.query("otif_drivers", dimension).refined(f"""
        select *, rate_effect_pts + mix_effect_pts as effect_pts,
            sum(rate_effect_pts) over () as all_rate_effects_pts
        from report order by abs(effect_pts) desc, {sql.identifier(dimension)}""")
    rows = context.fetch(largest, DRAWN).rows
    # Rounded so that the two parts add up to the whole as it is shown.
    change = round(rows[0]["total_change_pts"], 1)
    by_rates = round(rows[0]["all_rate_effects_pts"], 1)
    measure = "OTIF" if rows[0]["measure"] == "otif" else "on time"
    sentence = [
        f"Against {scope.period_before(context)}, {measure} moved by ",
        Strong(f"{change:+z.1f} points"),
        f": {by_rates:+z.1f} from doing better or worse, and {change - by_rates:+z.1f} from a "
        f"shift in the mix by {segments.label(context, dimension)}.",
    ]
    rows.sort(key=lambda row: row["effect_pts"], reverse=change >= 0)
    bars = [_bar(context, dimension, row) for row in rows]
    by_rate = Ranking(bars, "Points of the change")
    return Drivers(sentence, by_rate, [row["mix_effect_pts"] for row in rows])


def _bar(context: QueryContext, dimension: str, row: Row) -> Bar:
    if "pct" not in row:
        rates = "gone"
    elif "previous_pct" not in row:
        rates = "new"
    else:
        rates = f"{words.percent(row['previous_pct'])} to {words.percent(row['pct'])}"
    effect = row["rate_effect_pts"]
    colour = chart_data.BAD if effect < 0 else chart_data.MAIN
    name = words.cut(segments.name_of(context, dimension, row[dimension]), 16)
    return Bar(f"{name}, {rates}", effect, f"{effect:+.2f} points", colour, row[dimension])
