"""Findings: what the reports show that is larger than chance, or that somebody should act on.

The reports work out the sizes and z-scores. Each finder holds the bar that these must clear.
"""

from collections.abc import Callable, Iterable
from itertools import islice

from analysis.figures import Figures
from analysis.findings import changes, to_do
from analysis.findings.finding import Finding

MOST_FINDINGS = 7
# Each gives its findings largest first, and has this many places at most.
FINDERS: dict[Callable[[Figures], Iterable[Finding]], int] = {
    changes.slowdowns: 3,
    changes.detours: 1,
    to_do.orders_to_chase: 1,
    changes.service_level: 1,
    changes.touchless_share: 1,
    to_do.items_never_sent: 1,
    to_do.unmapped_code: 1,
    to_do.stock_to_move: 1,
    to_do.stock_to_reorder: 1,
}


def top(figures: Figures) -> list[Finding]:
    found = [each for finder, most in FINDERS.items() for each in islice(finder(figures), most)]
    return sorted(found, key=lambda finding: -finding.stake)[:MOST_FINDINGS]
