"""How much is touched by hand, and how those orders fare."""

from analysis import cards, chart_data, manual_work, words
from analysis.cards import Card, Headline
from analysis.chart_data import Point, Series, TimeChart
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

SMALLEST_EXPLAINED_PTS = 1.0
RATE_COLOURS = {"touchless_pct": chart_data.MAIN, "manual_pct": chart_data.MANUAL}


def headline(context: QueryContext) -> Headline:
    """Says how much is touched by hand, without cards if no event's origin is known."""
    total = context.total("interventions")
    if "manual_pct" not in total:
        events = counted(total["events"], "event")
        return Headline([f"Nothing says which of the {events} were done by hand."], [])
    before = context.total_before("interventions")
    times = total["interventions"]
    sentence = [
        Strong(words.percent(total["touchless_pct"])),
        f" of {counted(total['orders'], 'order')} went through untouched.",
        f" People stepped in {counted(times, 'time')}." if times else "",
        *_step_behind_card(context, total, before),
    ]
    unknown = total["unknown_events"]
    note = f"{unknown:,} events of unknown origin" if unknown else ""
    shown = [
        cards.card("touchless_pct", total, before, cards.rests_on("touchless_pct", total)),
        cards.card("manual_pct", total, before, cards.rests_on("manual_pct", total, "event")),
        cards.card("interventions", total, context.sums_before("interventions"), note),
        *manual_work.cost_cards(context),
    ]
    if not total["guessed_pct"]:
        return Headline(sentence, shown)
    caution = (
        f"{words.percent(total['guessed_pct'])} of the events are judged by their message alone."
    )
    rule = (
        "A message that only repeats the status counts as the system's, and any other as a "
        "person's. That is a rule of thumb, which an admin can correct under Set-up."
    )
    return Headline(sentence, shown, [rule], caution)


def _step_behind_card(context: QueryContext, total: Row, before: Row) -> Sentence:
    """Names the step behind the change on the card, if the finished orders changed that way too."""
    change = total["touchless_pct"] - before.get("touchless_pct", total["touchless_pct"])
    if abs(change) < SMALLEST_EXPLAINED_PTS:
        return []
    row = context.total("touchless_change")
    is_alike = "main_step" in row and (row["pct"] - row["previous_pct"]) * change > 0
    return step_behind(row) if is_alike else []


def step_behind(change: Row) -> Sentence:
    """Names the step behind a row of `touchless_change`."""
    if "main_step" not in change:
        return []
    move = "rise" if change["pct"] > change["previous_pct"] else "fall"
    return [
        f" The main step behind the {move} in touchless orders is ",
        Strong(change["main_step"]),
        f": people stepped in there on {words.percent(change['step_touched_pct'])} of the finished "
        f"orders, against {words.percent(change['previous_step_touched_pct'])} before.",
    ]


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
    is_judged = any("on_time_pct" in row for row in groups.values())
    return on_time + to_ship if is_judged else to_ship
