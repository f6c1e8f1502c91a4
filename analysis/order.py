"""One order in words, from its row of the report order_summary."""

from dataclasses import dataclass

from analysis import words
from analysis.figures import Row
from analysis.words import Sentence, Strong
from warehouse import catalogue
from warehouse.catalogue.datasets import STAGE_TIMES
from warehouse.selection import UNKNOWN
from workspace.plurals import counted

DETAILS = ("client_name", "site_name", "carrier", "service_level", "dest_region", "order_status")
PROMISES = {
    "ship_date": ("promised_date", "ship_outcome"),
    "delivered_date": ("promised_delivery_date", "delivery_outcome"),
}
VERDICTS = {
    "on_time": ["was ", Strong("on time")],
    "late": ["was ", Strong("late")],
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


def verdict(order: Row) -> Sentence:
    sentence = [f"Order {order['order_id']} ", *VERDICTS[order["outcome"]]]
    sentence.append(f" by {counted(order['days_late'], 'day')}." if order.get("days_late") else ".")
    if order.get("is_in_full"):
        sentence.append(" It was in full.")
    elif "is_in_full" in order:
        sentence += [" It was ", Strong("not in full"), "."]
    if order.get("is_promise_moved"):
        sentence.append(" Its promise was moved to a later day.")
    if order["promise_basis"] == "sla":
        sentence.append(" Its promise comes from an SLA.")
    return sentence


def details(order: Row) -> dict[str, str]:
    """What is known of it, by label."""
    known = [name for name in DETAILS if order.get(name, UNKNOWN) != UNKNOWN]
    found = {catalogue.label(name): order[name] for name in known}
    if "order_value" in order:
        found["Value"] = words.money(order["order_value"], order.get("currency"))
    return found


def stages(order: Row) -> list[Stage]:
    return [_stage(order, name) for name in STAGE_TIMES]


def _stage(order: Row, name: str) -> Stage:
    label, reached = catalogue.label(name), words.moment(order.get(name))
    promise, outcome = PROMISES.get(name, ("", ""))
    if promise not in order:
        return Stage(label, reached)
    in_words, is_missed = (
        words.value(outcome, order[outcome]),
        order[outcome] in ("late", "overdue"),
    )
    return Stage(label, reached, words.moment(order[promise]), in_words, is_missed)
