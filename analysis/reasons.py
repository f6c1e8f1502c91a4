"""Why orders missed, whose that was, and what the rate is without the excused ones."""

from collections import Counter

from analysis import chart_data, order_lists, service, words
from analysis.chart_data import Bar, Ranking
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

MOST_BARS, MOST_STEPS = 14, 6
WHOSE = {
    "us": "ours",
    "client": "the client's",
    "carrier": "the carrier's",
    "supplier": "a supplier's",
    "other": "somebody else's",
}


def sentence(context: QueryContext) -> Sentence:
    rows = context.rows("reasons")
    misses = sum(row["orders"] for row in rows)
    unexplained = sum(row["orders"] for row in rows if row["miss_reason"] == UNKNOWN)
    if unexplained == misses:
        return [f"{counted(misses, 'order')} missed, and none has a reason yet."]
    parties = _by_party(rows)
    parts = [f"{orders:,} {WHOSE[party]}" for party, orders in parties.items() if party in WHOSE]
    if unlisted := parties.get(UNKNOWN, 0) - unexplained:
        parts.append(f"{unlisted:,} with a reason that is not yet put down to anyone")
    if unexplained:
        parts.append(f"{unexplained:,} without a reason yet")
    return [Strong(f"{counted(misses, 'order')} missed"), f": {', '.join(parts)}."]


def _by_party(rows: list[Row]) -> dict[str, int]:
    """Counts the misses of each party: the most first, and those of no party last."""
    misses: Counter[str] = Counter()
    for row in rows:
        misses[row["party"]] += row["orders"]
    return dict(sorted(misses.items(), key=lambda each: (each[0] == UNKNOWN, -each[1])))


def by_party(context: QueryContext) -> Ranking:
    rows = context.rows("reasons")
    parties = list(_by_party(rows))
    shown = sorted(rows[:MOST_BARS], key=lambda row: parties.index(row["party"]))
    notes = ["Green is excused."] if any(row["is_excused"] for row in shown) else []
    if rows[MOST_BARS:]:
        notes.append(f"These are the {MOST_BARS} commonest of {len(rows):,}. The export has all.")
    return Ranking(list(map(_bar, shown)), "Orders that missed", notes)


def _bar(row: Row) -> Bar:
    reason, party = row["miss_reason"], row["party"]
    name = reason if party == UNKNOWN else f"{words.value('party', party)}: {reason}"
    colour = chart_data.SECOND if row["is_excused"] else chart_data.BAD
    if reason == UNKNOWN:
        name, colour = "No reason yet", chart_data.MUTED
    return Bar(name, row["orders"], f"{row['orders']:,}", colour, key=reason)


def bridge(context: QueryContext) -> Ranking | None:
    """Makes the bars from the leading rate to its net rate.

    Each excused order adds an equal share of the gain.
    """
    total = context.total("otif")
    rate, misses = service.leading_rate(total), order_lists.of_misses(total)
    net = service.net(rate, total)
    if net is None:
        return None
    excused = {
        row["miss_reason"]: row[misses] for row in context.rows("reasons") if row["is_excused"]
    }
    steps = [(reason, orders) for reason, orders in Counter(excused).most_common() if orders]
    if steps[MOST_STEPS:]:
        steps[MOST_STEPS:] = [("Other reasons", sum(orders for _, orders in steps[MOST_STEPS:]))]
    label, reached = MEASURES[rate].label, total[rate]
    bars = [Bar(f"{label}, gross", reached, words.percent(reached))]
    for reason, orders in steps:
        gain = (net - total[rate]) * orders / sum(excused.values())
        bars.append(
            Bar(reason, gain, f"+{gain:.1f} ({orders:,})", chart_data.SECOND, start=reached)
        )
        reached += gain
    bars.append(Bar(f"{label}, net", net, words.percent(net)))
    return Ranking(bars, "%")
