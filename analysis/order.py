"""One order in words, from its row of the report order_summary and its lines."""

from dataclasses import dataclass

from analysis import order_lists, own_amounts, reasons, vocabulary, words
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.catalogue.datasets import STAGE_TIMES
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

DETAILS = (
    *("supplier_id", "client_name", "site_name", "carrier", "service_level", "dest_region"),
    "order_status",
)
LINE_COLUMNS = (
    *("line_id", "variant_id", "product_name", "line_outcome", "units_ordered", "units_picked"),
    *("promised_date", "promised_delivery_date", "ship_date", "delivered_date", "line_value"),
    "is_cancelled",
)
RETURN_COLUMNS = (
    *("return_id", "return_date", "variant_id", "product_name", "quantity", "return_reason"),
    *("refunded_amount", "currency", "processed_at"),
)
NOTE_COLUMNS = ("noted_at", "noted_by", "noted_field", "noted_value")
# By their reports: each table's title and columns.
PARTS = {
    "order_lines": ("Lines", LINE_COLUMNS),
    "return_list": ("Returns", RETURN_COLUMNS),
    "receipts": ("Receipts", ("delivered_date", "units_received", "put_away_at", "put_away_hrs")),
    "order_codes": ("Discount codes", ("code", "code_channel", "vendor", "discount_amount")),
    "order_history": ("History", ("event_ts", "state", "user_id", "message", "origin")),
}
PROMISES = {
    "ship_date": ("promised_date", "ship_outcome"),
    "delivered_date": ("promised_delivery_date", "delivery_outcome"),
}
PROMISE_FIELDS = [promise for promise, _ in PROMISES.values()]
SOURCES = {"by_hand": "given by hand", "by_file": "from its file", "by_rule": "by a rule"}
MOST_OFFERED = 12
VERDICTS = {
    "on_time": ["was ", Strong("on time")],
    "late": ["was ", Strong("late")],
    "early": ["was ", Strong("early"), ", which its terms count as a miss"],
    "overdue": ["is ", Strong("overdue")],
    "pending": ["is ", Strong("pending")],
    "cancelled": ["was ", Strong("cancelled")],
    "unknown": [Strong("cannot be judged"), ": it lacks a promise, or the date that goes with it"],
}


@dataclass(frozen=True)
class Stage:
    name: str
    reached: str
    # The promise for it and how that turned out, if it has one.
    promised: str | None = None
    outcome: str | None = None
    is_missed: bool = False


def look_up(context: QueryContext, typed: str) -> tuple[str | None, list[str]]:
    """Finds the order number that is meant, or else those that are like it.

    Case, spaces and signs do not count, so `so 12` is SO-12. A part of a number is only offered.
    """
    if context.narrowed(order_id=[typed]).total("order_summary"):
        return typed, []
    wanted = "plain(getvariable('typed'))"
    alike = context.query("order_numbers").refined(
        f"""
        select distinct order_id, plain(order_id) = {wanted} as is_same from report
        where {wanted} <> '' and contains(plain(order_id), {wanted})
        order by is_same desc, length(order_id), order_id""",
        typed=typed,
    )
    rows = context.fetch(alike, MOST_OFFERED).rows
    same = [row["order_id"] for row in rows if row["is_same"]]
    return (same[0], []) if len(same) == 1 else (None, [row["order_id"] for row in rows])


def missed_line(context: QueryContext) -> Row:
    """Returns the first line to miss a promise of its own, if the order has several."""
    own_promise = context.query("order_lines").refined("""
        from (select *, count(*) over () as lines from report)
        where lines > 1 and is_not_on_time(line_outcome)
            and coalesce(promised_date, promised_delivery_date) is not null
        order by coalesce(promised_date, promised_delivery_date), line_id""")
    return next(iter(context.fetch(own_promise, 1).rows), {})


def verdict(context: QueryContext, order: Row) -> Sentence:
    sentence = _outcome(order, vocabulary.of(context).order)
    if order.get("is_in_full"):
        sentence.append(" It was in full.")
    elif "is_in_full" in order:
        sentence += [" It was ", Strong("not in full"), "."]
    if order.get("is_promise_moved"):
        sentence.append(" A later file moved its promise to a later day.")
    if order["promise_basis"] == "sla":
        sentence.append(" Its promise comes from an SLA.")
    return sentence


def _outcome(order: Row, noun: str) -> Sentence:
    name = f"{noun.capitalize()} {order['order_id']} "
    if _is_only_placed(order):
        began = (
            f"began on {words.moment(order['order_date'])}, and " if "order_date" in order else ""
        )
        return [f"{name}{began}has no promise to be judged by."]
    days = f" by {counted(order['days_late'], 'day')}" if order.get("days_late") else ""
    return [name, *VERDICTS[order["outcome"]], f"{days}."]


def _is_only_placed(order: Row) -> bool:
    """Whether the order has no promise, and no stage after being placed.

    That holds for every order of a history whose states mean no stage.
    """
    later = (*STAGE_TIMES[1:], *PROMISE_FIELDS)
    return order["outcome"] == "unknown" and not any(name in order for name in later)


def annotation_sentences(order: Row) -> list[Sentence]:
    """Words the order's reason, owner and snooze."""
    found = [_reason(order)] if order.get("has_missed") else []
    if "hand_reason" in order and not order.get("has_missed"):
        found.append(["Should it miss, its reason is ", Strong(order["hand_reason"]), "."])
    if "owner" in order:
        found.append(["Owner: ", Strong(order["owner"]), "."])
    if "snoozed_until" in order:
        found.append(["Snoozed until ", Strong(words.day(order["snoozed_until"])), "."])
    return found


def _reason(order: Row) -> Sentence:
    if "miss_reason" not in order:
        return ["It has no reason yet."]
    facts = [SOURCES[order["reason_source"]], "excused" if order["is_excused"] else "not excused"]
    if "party" in order:
        facts.insert(0, reasons.WHOSE[order["party"]])
    return ["Reason: ", Strong(order["miss_reason"]), f" ({', '.join(facts)})."]


def where_the_time_went(context: QueryContext, order: Row) -> Sentence:
    """Names the leg that most exceeded its usual time, if the order is late or overdue."""
    if not {"late", "overdue"} & {order.get("ship_outcome"), order.get("delivery_outcome")}:
        return []
    if context.gateway.is_inbound:
        # The usual time is that of all the client's suppliers, and so says nothing of this one.
        return []
    # What happened on the road cannot explain why it left late.
    has_left_late = order["outcome"] in ("late", "overdue") and order["promise_basis"] != "delivery"
    slowest = context.query("order_legs").refined(f"""
        from report where excess_hrs > 0 and not ({has_left_late} and from_stage = 'shipped')
        order by excess_hrs desc""")
    for leg in context.fetch(slowest, 1).rows:
        return [
            "Where the time went: ",
            Strong(words.leg(leg["from_stage"], leg["to_stage"])),
            f" {'has taken' if leg['is_waiting'] else 'took'} {words.duration(leg['leg_hrs'])}, "
            f"against the usual {words.duration(leg['usual_hrs'])}.",
        ]
    return []


def details(context: QueryContext, order: Row) -> list[tuple[str, str]]:
    """Returns what is known of the order, as pairs of a label and a value."""
    names = [*DETAILS, *(each.name for each in context.gateway.kept)]
    known = [name for name in names if order.get(name, UNKNOWN) != UNKNOWN]
    found = [(context.gateway.columns[name].label, order[name]) for name in known]
    if "order_value" in order:
        found.append(
            ("Value", words.money(order["order_value"], order.get("currency"), is_exact=True))
        )
    return found + own_amounts.of_order(context, order)


def stages(context: QueryContext, order: Row) -> list[Stage]:
    """Describes the order's stages, or none if it was only placed and has no promise."""
    if _is_only_placed(order):
        return []
    line, columns = missed_line(context), context.gateway.columns
    return [
        _stage(order, line, name, columns[name].label)
        for name in STAGE_TIMES
        if name in order or name in vocabulary.of(context).stages
    ]


def _stage(order: Row, line: Row, name: str, label: str) -> Stage:
    """Describes one stage. `line` is the line that missed, if any."""
    reached = words.moment(order.get(name))
    promise, outcome = PROMISES.get(name, ("", ""))
    if promise not in order:
        return Stage(label, reached)
    is_missed = order[outcome] in order_lists.NOT_ON_TIME
    promised = f"Promised {words.moment(order[promise])}"
    # The order has its last line's promise, beside which an earlier line's miss makes no sense.
    if is_missed and line.get(promise, order[promise]) != order[promise]:
        done = f"{label.lower()} {words.moment(line[name])}" if name in line else "is still open"
        named = line.get("line_id") or line.get("variant_id", "")
        promised = f"Line {named} was promised {words.moment(line[promise])}, and {done}"
    return Stage(label, reached, promised, words.value(outcome, order[outcome]), is_missed)
