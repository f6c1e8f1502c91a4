"""A finding as data. A page and the command line each render it."""

from dataclasses import dataclass
from enum import StrEnum, auto

from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence


class FindingKind(StrEnum):
    BELOW_TARGET = auto()
    HOT_SPOT = auto()
    CHANGE = auto()
    PATTERN = auto()
    TO_DO = auto()


@dataclass(frozen=True)
class Finding:
    # Says what it is about and holds no figure, so it stays the same while the finding holds.
    finding_id: str
    kind: FindingKind
    sentence: Sentence
    # The report's row that it rests on.
    figures: Row
    # Opens what is behind it.
    link: Link
    # The share of the period's orders or revenue, or of a quarter's demand, that is at stake.
    stake: float
    is_good: bool = False

    @property
    def text(self) -> str:
        return "".join(self.sentence)


def share_of_orders(context: QueryContext, orders: float) -> float:
    for report in ("otif", "cohorts"):
        # Without its other figures, the report takes a third of the time.
        counted = context.query(report).refined("select orders from report where orders > 0")
        for row in context.fetch(counted).rows:
            return min(orders / int(row["orders"]), 1)
    return min(orders, 1)
