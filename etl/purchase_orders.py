"""Marking an order as placed, so that it is not proposed again, and taking that back."""

from collections.abc import Iterator
from contextlib import contextmanager

from etl.build.refresh import is_due
from etl.store.marked_orders import PURCHASE_ORDERS
from warehouse import sql
from warehouse.gateway import Gateway
from workspace.errors import Refused


def mark(gateway: Gateway, order: sql.Relation, needs: sql.Relation, by: str) -> None:
    """Records a purchase order as placed. It shows after the next refresh.

    `order` has rows of the report buy, and `needs` those of reorder that it was made from. Each
    product's quantity is shared out by its shops' needs.
    """
    with _while_current(gateway), sql.connect() as connection:
        connection.register("ordered", order.to_arrow_table())
        connection.register("needs", needs.to_arrow_table())
        lines = connection.sql(
            """select organization_id, variant_id, shop_id,
                (round(up_to_here) - round(up_to_here - share))::double as quantity,
                arrival_date::date as expected_date, snapshot_date::date as counted_on,
                $by as marked_by, now()::varchar as marked_at
            from (
                -- Rounding the running sum gives whole units that still add up.
                select *, order_qty * restock_qty / needed_qty as share,
                    sum(share) over (partition by organization_id, variant_id order by shop_id)
                        as up_to_here
                from ordered inner join (
                    select organization_id, variant_id, shop_id, restock_qty from needs
                ) using (organization_id, variant_id)
                where order_qty > 0 and restock_qty > 0)""",
            params={"by": by},
        ).to_arrow_table()
        if not lines:
            raise Refused("This order has no quantity above zero.")
        PURCHASE_ORDERS.add(gateway.workspace, gateway.build.is_sample, lines.to_pylist())


def take_back(gateway: Gateway, order_no: int) -> None:
    with _while_current(gateway):
        PURCHASE_ORDERS.delete(gateway.workspace, gateway.build.is_sample, order_no)


@contextmanager
def _while_current(gateway: Gateway) -> Iterator[None]:
    with gateway.workspace.data_lock:
        # Otherwise two people could each order the same.
        if gateway.reader.is_outdated or is_due(gateway.workspace):
            raise Refused("Something has changed since these figures were built. Refresh first.")
        yield
