"""How much is touched by hand, and how those orders fare."""

from analysis import cards, chart_data, words
from analysis.cards import Card, Headline
from analysis.chart_data import Bar, Point, Ranking, Series, TimeChart
from analysis.query_context import QueryContext
from analysis.words import Strong
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

MOST_BARS = 8
RATE_COLOURS = {"touchless_pct": chart_data.MAIN, "manual_pct": chart_data.MANUAL}


def headline(context: QueryContext) -> Headline:
    """Says how much is touched by hand, without cards if no event's origin is known."""
    total = context.total("interventions")
    if "manual_pct" not in total:
        events = counted(total["events"], "event")
        return Headline([f"Nothing says which of the {events} were done by hand."], [])
    before, remarks = context.total_before("interventions"), []
    sentence = [
        Strong(words.percent(total["touchless_pct"])),
        f" of {counted(total['orders'], 'order')} went through untouched. People stepped in "
        f"{counted(total['interventions'], 'time')}.",
    ]
    unknown = total["unknown_events"]
    note = f"{unknown:,} events of unknown origin" if unknown else ""
    shown = [
        cards.card("touchless_pct", total, before, cards.rests_on("touchless_pct", total)),
        cards.card("manual_pct", total, before, cards.rests_on("manual_pct", total, "event")),
        cards.card("interventions", total, context.sums_before("interventions"), note),
    ]
    if total["guessed_pct"]:
        remarks.append(
            f"{words.percent(total['guessed_pct'])} of these events are judged by their message "
            "alone, which is a rule of thumb: a message that only repeats the state counts as the "
            "system's, and any other as a person's. An admin can correct that under Where and "
            "by whom."
        )
    return Headline(sentence, shown, remarks)


def trend(context: QueryContext, rate: str, grain: str) -> TimeChart:
    points = [
        Point(
            row["period"],
            row.get(rate),
            f"{words.percent(row.get(rate))} of {row[str(MEASURES[rate].rests_on)]:,}",
            context.is_partial(row["period"], grain),
        )
        for row in context.over_time("interventions", grain)
    ]
    return TimeChart([Series(MEASURES[rate].label, RATE_COLOURS[rate], points)], grain, "%")


def splits(context: QueryContext) -> list[str]:
    """Returns what events can be split by: the state, and the user and message if known."""

    def is_filled(name: str) -> bool:
        rows = context.rows("interventions", name, limit=2)
        return any(row.get(name, UNKNOWN) != UNKNOWN for row in rows)

    return ["state", *filter(is_filled, ["user_id", "message"])]


def touched_against_touchless(context: QueryContext) -> list[Card]:
    """Makes the cards that compare touched and touchless orders.

    There must be orders of both kinds.
    """
    groups = {row["is_touched"]: row for row in context.rows("touched")}
    on_time, to_ship = [], []
    for name, row in [("Touched", groups[True]), ("Touchless", groups[False])]:
        judged, shipped = cards.rests_on("on_time_pct", row), cards.rests_on("median_hrs", row)
        on_time.append(cards.card("on_time_pct", row, {}, judged, title=f"{name}: on time"))
        to_ship.append(
            cards.card("median_hrs", row, {}, f"Median {shipped}", title=f"{name}: time to ship")
        )
    return on_time + to_ship


def worth_automating(context: QueryContext) -> Ranking:
    """Ranks the steps by hours of manual work, or else by how often people do them."""
    rows = context.rows("automation", limit=MOST_BARS)
    if timed := [row for row in rows if "manual_hrs" in row]:
        bars = [
            Bar(
                row["state"],
                row["manual_hrs"],
                f"{row['manual_hrs']:,.1f} h in {counted(row['timed_events'], 'time')}",
                chart_data.MANUAL,
            )
            for row in timed
        ]
        return Ranking(bars, "Hours of manual work")
    bars = [
        Bar(row["state"], row["manual_events"], f"{row['manual_events']:,}", chart_data.MANUAL)
        for row in rows
    ]
    return Ranking(bars, "Times done by hand", ["Start times would give the hours of work."])
