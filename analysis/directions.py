"""The directions in which a user has orders, and what a filter means in the other one."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from analysis import segments
from analysis.query_context import QueryContext
from warehouse import filter_values
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import UNKNOWN
from workspace.directions import Direction

Value = TypeVar("Value")


def seen(context: QueryContext) -> list[Direction]:
    """The directions of the orders that this user may see."""
    built = [build.direction for build in context.gateway.published.directions]
    return [each for each in built if context.facing(each).has_any("order_numbers")]


def usual(context: QueryContext) -> Direction:
    """The direction that a page opens on: outbound, unless all orders are inbound."""
    return next(iter(seen(context)), Direction.OUTBOUND)


def in_both(
    context: QueryContext, read: Callable[[Gateway], Mapping[str, Value]]
) -> dict[str, Value]:
    """Joins what is read in each direction, for the settings, which hold for both."""
    sides = dict.fromkeys([Direction.OUTBOUND, *seen(context)])
    return {
        key: value for side in sides for key, value in read(context.gateway.facing(side)).items()
    }


def clients(context: QueryContext) -> dict[str, str]:
    """The clients that have orders in either direction, each with its name."""
    return in_both(context, lambda gateway: filter_values.of(gateway, "client_id"))


def inbound_alike(context: QueryContext) -> QueryContext | None:
    """The inbound orders of the same days and filters, if there are any and the filters fit."""
    inbound, selection = context.facing(Direction.INBOUND), context.selection
    fits = Direction.INBOUND in seen(context) and all(
        has_filter(inbound, name) for name in selection.where
    )
    # By its days, as the name of a period would count from another Now.
    return inbound.within(selection.first_day, selection.last_day) if fits else None


def filters_elsewhere(context: QueryContext, names: Iterable[str]) -> dict[str, str]:
    """Picks the filters that mean something only in the other direction, each with its label."""
    others = [context.facing(each) for each in seen(context) if each is not context.direction]
    return {
        name: segments.label(other, name)
        for other in others
        for name in names
        if has_filter(other, name) and not has_filter(context, name)
    }


def has_filter(context: QueryContext, name: str) -> bool:
    """Whether some order of this direction has a value to filter by."""
    is_declared = name in segments.order_filters(context)
    return is_declared and bool(segments.values(context, name).keys() - {UNKNOWN})
