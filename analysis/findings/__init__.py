"""Findings: what the reports show that is larger than chance, or that somebody should act on.

The reports work out the sizes and z-scores. Each finder holds the bar that these must clear.
"""

from collections.abc import Callable, Iterable
from itertools import islice

from analysis.findings import changes, misses, returns, to_do
from analysis.findings.finding import Finding
from analysis.query_context import QueryContext

Finder = Callable[[QueryContext], Iterable[Finding]]
# These come first, in this order, however little is at stake.
URGENT: list[Finder] = [to_do.overdue_orders, to_do.likely_misses, misses.below_target]
# Each gives its findings largest first, and has this many places at most.
FINDERS: dict[Finder, int] = {
    misses.hot_spots: 3,
    changes.slowdowns: 3,
    changes.detours: 1,
    changes.service_level: 1,
    changes.touchless_share: 1,
    returns.often_returned: 2,
    to_do.items_never_sent: 1,
    to_do.unmapped_code: 1,
    to_do.possible_hubs: 1,
    to_do.stock_to_move: 1,
    to_do.stock_to_reorder: 1,
}


def ranked(context: QueryContext) -> list[Finding]:
    urgent = [each for finder in URGENT for each in finder(context)]
    others = [each for finder, most in FINDERS.items() for each in islice(finder(context), most)]
    return urgent + sorted(others, key=lambda finding: -finding.stake)
