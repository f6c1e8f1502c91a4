"""What the pages say differently of outbound and of inbound orders.

The labels and meanings of columns are in the catalogue.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from analysis.query_context import QueryContext
from warehouse.catalogue.datasets import STAGE_TIMES
from workspace.directions import Direction


@dataclass(frozen=True)
class Vocabulary:
    order: str
    data: str
    # As in "the units ordered and sent".
    sent: str
    # As in "delivered by the first promise".
    delivered: str
    # As in "overdue to deliver".
    to_deliver: str
    # As in "past a promise to ship or to deliver".
    any_promise: str
    # What an order must have to be judged.
    judged_by: str
    # What would break down a time that is one leg.
    more_stages: str
    # The dimension of those with whom terms are agreed.
    party: str
    # The dimension that a ranking opens on.
    usual_split: str
    # The tab that writes a document for that party.
    review: str
    # The stages that an order shows before it has reached them.
    stages: tuple[str, ...]
    # What a list of orders has right after their numbers, and what it leaves out.
    first_columns: tuple[str, ...] = ()
    pointless_columns: tuple[str, ...] = ()

    def columns(self, shown: Sequence[str], available: Collection[str]) -> list[str]:
        """Fits the columns of a table to the direction."""
        names = [name for name in shown if name not in self.pointless_columns]
        if names[:1] == ["order_id"]:
            names[1:1] = [name for name in self.first_columns if name in available]
        return list(dict.fromkeys(names))


VOCABULARIES = {
    Direction.OUTBOUND: Vocabulary(
        order="order",
        data="data",
        sent="sent",
        delivered="delivered",
        to_deliver="to deliver",
        any_promise="a promise to ship or to deliver",
        judged_by="a promised date (or an SLA) and a ship or delivered date to go with it",
        more_stages="Picking and packing times, or a history, would show where that time goes.",
        party="client_id",
        usual_split="site_id",
        review="Contract and review",
        stages=STAGE_TIMES,
    ),
    Direction.INBOUND: Vocabulary(
        order="inbound order",
        data="inbound data",
        sent="received",
        delivered="received",
        to_deliver="to arrive",
        any_promise="the promised date",
        judged_by="a promised date and the day on which the goods were received",
        more_stages="",
        party="supplier_id",
        usual_split="supplier_id",
        review="Send to a supplier",
        stages=("order_date", "delivered_date"),
        first_columns=("supplier_id", "units_to_come"),
        pointless_columns=("next_step", "stage"),
    ),
}


def of(context: QueryContext) -> Vocabulary:
    return VOCABULARIES[context.direction]
