"""The lists of orders behind the service figures."""

from collections.abc import Mapping
from dataclasses import dataclass

from analysis import vocabulary
from analysis.links import Link
from analysis.query_context import Query, QueryContext, Row
from warehouse import filter_values, sql


@dataclass(frozen=True)
class OrderList:
    title: str
    where: dict[str, list[str]]


NOT_ON_TIME = ["late", "overdue", "early"]
LISTS = {
    "not_on_time": OrderList("Not on time", {"outcome": NOT_ON_TIME}),
    "overdue": OrderList("Overdue", {"outcome": ["overdue"]}),
    "not_in_full": OrderList("Not in full", {"is_in_full": ["false"]}),
    "not_otif": OrderList("Not OTIF", {"is_otif": ["false"]}),
    "missed": OrderList("Any miss", {"has_missed": ["true"]}),
    "promise_moved": OrderList("Promise moved", {"is_promise_moved": ["true"]}),
    "all": OrderList("All", {}),
}


def of_misses(total: Row) -> str:
    """The list of the orders that the leading rate counts as missed."""
    return f"not_{total['leading_measure']}"


def opened(name: str) -> dict[str, str]:
    """Returns the parameters that open one of the lists on the Service level page."""
    return {"tab": "orders", "list": name}


def query(context: QueryContext, name: str, segment: Mapping[str, str]) -> Query:
    """Narrows a list to exactly the orders that a ranking or hot spot counts in a segment."""
    where = {dimension: [value] for dimension, value in segment.items()}
    found = context.narrowed(**LISTS[name].where).narrowed(**where).query("orders")
    for place, (dimension, value) in enumerate(segment.items()):
        if filter_values.is_mixed(context.gateway, dimension):
            # A filter also takes the orders in which only some lines have the value.
            is_such = f"{sql.identifier(dimension)} = getvariable('clicked_{place}')"
            found = found.refined(f"from report where {is_such}", **{f"clicked_{place}": value})
    return found


def link(context: QueryContext, name: str, segment: Mapping[str, str]) -> Link:
    """Links to a list, with the segment among the page's filters if they can express it."""
    if any(filter_values.is_mixed(context.gateway, dimension) for dimension in segment):
        bar = [part for pair in segment.items() for part in pair]
        return Link(
            "service-level", context.selection, {**opened(name), "bar": bar}, context.direction
        )
    where = {dimension: [value] for dimension, value in segment.items()}
    selection = context.selection.narrowed(**where)
    return Link("service-level", selection, opened(name), context.direction)


def overdue_promises(context: QueryContext) -> str:
    """Which promise the overdue orders have missed, as in `to ship`."""
    promises = {"ship": "to ship", "sla": "to ship", "delivery": vocabulary.of(context).to_deliver}
    orders: dict[str, int] = {}
    for row in context.narrowed(outcome=["overdue"]).rows("otif", "promise_basis"):
        promise = promises.get(row["promise_basis"], "by their flag")
        orders[promise] = orders.get(promise, 0) + row["overdue"]
    if len(orders) == 1:
        return next(iter(orders))
    return f"({', '.join(f'{count:,} {promise}' for promise, count in orders.items())})"


def at_risk(context: QueryContext, only_likely: bool) -> Query:
    found = context.query("at_risk")
    return found.refined("from report where is_likely(late_risk)") if only_likely else found
