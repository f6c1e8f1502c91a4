"""What manual work costs, and which step to automate first."""

from collections.abc import Sequence
from dataclasses import replace

from analysis import cards, chart_data, words
from analysis.cards import Card
from analysis.chart_data import Bar, Ranking
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse import sql
from warehouse.metrics.process import LONGEST_WORK_HRS
from workspace.plurals import counted, some

MOST_BARS = 8
# As many as a page's table has, so that one query serves both.
MOST_ROWS = 500
_SUMMED = (
    *("hours_by_hand", "cost_by_hand", "previous_cost_by_hand"),
    *("events_without_hours", "doubtful_events"),
)
# What steps are ranked by: the first of these that any of them has. With the title of the axis.
_RANKED_BY = {
    "cost_by_hand": "Cost by hand",
    "hours_by_hand": "Hours by hand",
    "manual_hrs": "Hours of manual work",
    "manual_events": "Times done by hand",
}


def total(context: QueryContext) -> Row:
    """Adds up the steps, whose costs are rounded already, so that the total agrees with them."""
    sums = sql.listed(f"sum({name}) as {name}" for name in _SUMMED)
    return context.fetch(context.query("automation").refined(f"select {sums} from report")).rows[0]


def _has_period_before(context: QueryContext) -> bool:
    """Whether the history covers the period before, so that its sums can be compared."""
    return bool(context.sums_before("interventions"))


def comparable(context: QueryContext, columns: Sequence[str]) -> list[str]:
    """Leaves out the columns of the period before, unless the history covers it."""
    is_covered = _has_period_before(context)
    return [name for name in columns if is_covered or not name.startswith("previous_")]


def cost_cards(context: QueryContext) -> list[Card]:
    """Makes the card for the cost of all manual work, if that is known."""
    now = total(context) if context.has_rows("int_step_rates where hourly_cost is not null") else {}
    if "cost_by_hand" not in now:
        return []
    # The change of a part of the work can point the other way than that of the whole.
    is_whole = not now["events_without_hours"]
    is_compared = is_whole and "previous_cost_by_hand" in now and _has_period_before(context)
    before = {"cost_by_hand": now["previous_cost_by_hand"]} if is_compared else {}
    note = f"for {now['hours_by_hand']:,.1f} h"
    if lacking := now["events_without_hours"]:
        note += f", without {counted(lacking, 'untimed event')}"
    caution = "Some measured times may be too long" if now["doubtful_events"] else None
    return [replace(cards.card("cost_by_hand", now, before, note), caution=caution)]


def _candidates(context: QueryContext) -> list[Row]:
    rows = context.rows("automation", limit=MOST_ROWS)
    return [row for row in rows if row["manual_events"] and not row["is_routine"]]


def first_to_automate(context: QueryContext) -> Sentence:
    candidates = _candidates(context)
    if not candidates:
        return ["All manual work is in routine steps, so none is worth automating."]
    first = candidates[0]
    untimed = [row["state"] for row in candidates if "hours_by_hand" not in row]
    if untimed and "hours_by_hand" in first:
        return [
            "Which step costs most cannot be said yet, as these have no minutes: ",
            Strong(some(untimed, MOST_BARS)),
            f". Of the others, {first['state']} takes longest.",
        ]
    said = f"people did it {counted(first['manual_events'], 'time')}"
    if "hours_by_hand" in first:
        said += f", which took {_size(first, 'hours_by_hand')}"
    if "cost_by_hand" in first:
        said += f" and cost {words.money(first['cost_by_hand'])}"
    return ["Look first at ", Strong(first["state"]), f": {said}."]


def worth_automating(context: QueryContext) -> Ranking:
    """Ranks the steps that are not routine by their cost, else their hours, else their number."""
    rows = _candidates(context)[:MOST_BARS]
    measure = next((name for name in _RANKED_BY if rows and name in rows[0]), "manual_events")
    bars = [
        Bar(row["state"], row[measure], _size(row, measure), chart_data.MANUAL, row["state"])
        for row in rows
        if measure in row
    ]
    return Ranking(bars, _RANKED_BY[measure])


def _size(row: Row, measure: str) -> str:
    if measure == "manual_events":
        return f"{row[measure]:,}"
    if measure == "manual_hrs":
        return f"{row[measure]:,.1f} h in {counted(row['timed_events'], 'time')}"
    hours = f"{'at least ' if row['events_without_hours'] else ''}{row['hours_by_hand']:,.1f} h"
    return f"{words.money(row[measure])} for {hours}" if measure == "cost_by_hand" else hours


def remark(context: QueryContext) -> str:
    """Says what would most improve the hours and costs, to a user who may see them."""
    if context.gateway.clients:
        return ""
    found, remedy = total(context), "An admin can give each step's minutes under Set-up."
    if "hours_by_hand" not in found:
        return "For hours and costs, an admin can give minutes and an hourly cost under Set-up."
    if doubtful := found["doubtful_events"]:
        return (
            f"The hours may be too high: in {counted(doubtful, 'event')}, the measured time "
            f"overlaps other work of its user, or is over {LONGEST_WORK_HRS} hours. {remedy}"
        )
    if lacking := found["events_without_hours"]:
        return f"The hours leave out {counted(lacking, 'event')} without a start time. {remedy}"
    if "cost_by_hand" not in found:
        return "For costs, an admin can give an hourly cost under Set-up."
    return ""
