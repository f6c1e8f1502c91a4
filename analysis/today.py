"""What needs someone today, and whether the data is fresh enough to say."""

from dataclasses import replace
from datetime import timedelta

from analysis import cards, fines, segments, staleness, terms, vocabulary, words
from analysis.cards import Card, Headline
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.periods import DEFAULT_DAYS
from workspace.plurals import counted, some

# As in mart_today.sql: a weekend may lie between an export and the day on which it is read.
LATE_AFTER = timedelta(3)
# No user's name has brackets.
EVERYONE, NOBODY = "(everyone)", "(nobody)"
# For each need: the measure that counts it, and the line on its card.
NEEDS = {
    "due_today": ("due_today", "Open, and promised for today"),
    "likely_to_miss": ("likely_to_miss", "Of those due after today"),
    "was_due": ("was_due", "Still open when the data ends"),
    "overdue": ("overdue_orders", "Open, and past a promise"),
}


def headline(context: QueryContext) -> Headline:
    total = context.total("workload")
    noun = vocabulary.of(context).order
    if not total:
        return Headline([f"No open {noun} is overdue, due today or likely to miss."], [])
    shown = [_card(need, total) for need in NEEDS if need != "was_due" or total["was_due"]]
    shown += fines.card_at_stake(context)
    return Headline(_sentence(total, noun), shown, terms.remarks(_with_the_lists_parties(context)))


def _with_the_lists_parties(context: QueryContext) -> QueryContext:
    """Selects enough orders to hold every client, or supplier, that is on today's list.

    The recent orders nearly always have them all, which spares a look at the whole history.
    """
    lately = context.within(context.today - timedelta(DEFAULT_DAYS), None)
    party = vocabulary.of(context).party
    recent = {row[party] for row in terms.rows(lately)}
    listed = {row[party] for row in context.rows("workload", party)}
    return lately if recent and listed <= recent else context


def _sentence(total: Row, noun: str) -> Sentence:
    orders, savable = total["orders"], total["savable_orders"]
    opening = f"{total['list_day']:%A} {words.day(total['list_day'])}: "
    snoozed = f" Snoozed: {total['snoozed_orders']:,}." if total["snoozed_orders"] else ""
    if not orders:
        return [opening, f"no {noun} needs anyone.", snoozed]
    return [
        f"{opening}{counted(orders, noun)} {'needs' if orders == 1 else 'need'} someone, and ",
        Strong(f"{savable:,} can still be saved" if savable else "none can be on time any more"),
        f".{snoozed}",
    ]


def _card(need: str, total: Row) -> Card:
    measure, note = NEEDS[need]
    card = cards.card(measure, total, {}, note)
    return replace(card, opens={"tab": "to_do", "list": need}) if total[measure] else card


def late_feeds(context: QueryContext, shown: str = "this list") -> list[Sentence]:
    """Names the clients whose data is too old for today's list to be today's."""
    gateway, data = context.gateway, vocabulary.of(context).data
    if gateway.build.is_as_of:
        return []
    clients = context.nows("client_id")
    late = [
        row for row in clients if gateway.calendar_day - row["earliest_now"].date() > LATE_AFTER
    ]
    if not late:
        return []
    last_days = {row["earliest_now"].date() for row in late}
    if len(late) == len(clients) and len(last_days) == 1:
        (day,) = last_days
        ago = counted((gateway.calendar_day - day).days, "day")
        return [[Strong(f"The {data} ends on {words.day(day)}"), f", {ago} ago. So does {shown}."]]
    named = [
        f"{segments.name_of(context, 'client_id', row['client_id'])} "
        f"({words.day(row['earliest_now'])})"
        for row in sorted(late, key=lambda row: row["earliest_now"], reverse=True)
    ]
    return [
        [
            Strong(f"The {data} of {counted(len(late), 'client')} is late"),
            ", so their orders stand as they did when it ends: ",
            f"{some(named, staleness.MOST_CLIENTS_NAMED)}.",
        ]
    ]


def data_ends(context: QueryContext, shown: str = "this list") -> list[Sentence]:
    """Says where the data ends, if that is days ago or a source has stalled."""
    stalled = staleness.stalled_data(context)
    return late_feeds(context, shown) or ([stalled] if stalled else [])


def to_do(context: QueryContext, need: str | None, owner: str) -> Query:
    return _of_owner(context.narrowed(need=[need]) if need else context, owner).query("today")


def snoozed(context: QueryContext, owner: str) -> Query:
    return _of_owner(context, owner).query("snoozed")


def _of_owner(context: QueryContext, owner: str) -> QueryContext:
    if owner == EVERYONE:
        return context
    return context.narrowed(owner=[UNKNOWN if owner == NOBODY else owner])


def by(context: QueryContext, dimension: str) -> Query:
    """The figures for each site, supplier or owner, the busiest first."""
    if dimension == "owner":
        named = f"select * replace (coalesce(owner, '{NOBODY}') as owner) from report"
        found = context.query("workload", "owner").refined(named)
    else:
        found = context.query("workload", *segments.with_name(context, dimension))
    return found.largest_first("savable_orders", "orders")


def outlook(context: QueryContext) -> Sentence | None:
    """Says how many pending orders are expected to miss, or None if none is pending."""
    total = context.total("outlook")
    if not total:
        return None
    pending = counted(total["pending"], "pending order")
    if "expected_late" not in total:
        return [
            f"There is too little history to give chances. The list has {pending}, by time left."
        ]
    expected = Strong(f"{total['expected_late']:,.0f}")
    if others := total["pending"] - total["with_a_chance"]:
        rest = f" are expected to miss. For {others:,} more there is too little history."
        return [f"Of {counted(total['with_a_chance'], 'pending order')}, about ", expected, rest]
    if total["pending"] == 1:
        return ["One order is pending."]
    return [f"Of all {pending}, whenever they are due, about ", expected, " are expected to miss."]
