"""Findings: what the reports show that is larger than chance, or that somebody should act on.

The reports work out the sizes and z-scores. Each finder holds the bar that these must clear.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice

from analysis import directions
from analysis.findings import changes, fines, inbound, misses, partners, returns, to_do
from analysis.findings.finding import Finding
from analysis.query_context import QueryContext
from workspace.directions import Direction

Finder = Callable[[QueryContext], Iterable[Finding]]
AT_ONCE = 2
# These come first, in this order, however little is at stake.
URGENT: list[Finder] = [to_do.overdue_orders, to_do.likely_misses]
# Each gives its findings largest first, and has this many places at most.
FINDERS: dict[Finder, int] = {
    misses.below_target: 1,
    misses.hot_spots: 3,
    changes.slowdowns: 3,
    changes.detours: 1,
    changes.service_level: 1,
    changes.touchless_share: 1,
    returns.often_returned: 2,
    partners.often_refunded: 1,
    partners.unusual_repeat_rates: 1,
    fines.to_dispute: 1,
    to_do.items_never_sent: 1,
    to_do.unmapped_code: 1,
    to_do.purchase_orders_to_chase: 1,
    to_do.possible_hubs: 1,
    to_do.stock_to_move: 1,
    to_do.stock_to_reorder: 1,
}
# Beside outbound orders, the inbound ones have two places.
OF_INBOUND: dict[Finder, int] = {inbound.orders_to_chase: 1, inbound.slow_suppliers: 1}
# Where all orders are inbound, these follow the orders to chase.
OF_INBOUND_ALONE: dict[Finder, int] = {
    misses.below_target: 1,
    inbound.slow_suppliers: 3,
    inbound.other_hot_spots: 3,
    changes.slowdowns: 3,
    changes.service_level: 1,
}


def ranked(context: QueryContext, with_inbound: bool = True) -> list[Finding]:
    """Lists the findings of both directions. `context` faces the one that the Overview shows."""
    if context.gateway.is_inbound:
        of_stock = ranked(context.facing(Direction.OUTBOUND).unfiltered(), with_inbound=False)
        to_chase = list(inbound.orders_to_chase(context))
        return to_chase + _by_stake(_found(OF_INBOUND_ALONE, context)) + of_stock
    urgent = [each for finder in URGENT for each in finder(context)]
    others = _found(FINDERS, context)
    if with_inbound and (alike := directions.inbound_alike(context)):
        others += _found(OF_INBOUND, alike)
    return urgent + _by_stake(others)


def _by_stake(found: list[Finding]) -> list[Finding]:
    return sorted(found, key=lambda finding: -finding.stake)


def _found(finders: dict[Finder, int], context: QueryContext) -> list[Finding]:
    def first_findings(finder: Finder) -> list[Finding]:
        return list(islice(finder(context), finders[finder]))

    # DuckDB plans a query on one core, and so leaves the others to a second finder.
    with ThreadPoolExecutor(AT_ONCE) as threads:
        return list(chain.from_iterable(threads.map(first_findings, finders)))
