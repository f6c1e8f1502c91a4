"""Marking an order as placed, so that it is not proposed again, and taking that back."""

from collections.abc import Iterator
from contextlib import contextmanager

from etl.build.refresh import is_due
from etl.store import marked_orders
from etl.store.log import Log
from warehouse import sql
from warehouse.gateway import Gateway
from workspace.errors import Refused


def mark(gateway: Gateway, order: sql.Relation, needs: sql.Relation, by: str) -> None:
    """`order` has rows of the report buy, and `needs` those of reorder that it was made from.

    Each product's quantity is shared out by its shops' needs. It shows after the next refresh.
    """
    with _editing(gateway) as connection:
        connection.register("ordered", order.to_arrow_table())
        connection.register("needs", needs.to_arrow_table())
        added = sql.value(
            connection,
            """insert into marked
            select (select coalesce(max(order_no), 0) + 1 from marked), organization_id, variant_id,
                shop_id, round(up_to_here) - round(up_to_here - share), arrival_date, snapshot_date,
                $by, now()
            from (
                -- Rounding the running sum gives whole units that still add up.
                select *, order_qty * restock_qty / needed_qty as share,
                    sum(share) over (partition by organization_id, variant_id order by shop_id)
                        as up_to_here
                from ordered inner join (
                    select organization_id, variant_id, shop_id, restock_qty from needs
                ) using (organization_id, variant_id)
                where order_qty > 0 and restock_qty > 0)""",
            {"by": by},
        )
        if not added:
            raise Refused("This order has no quantity above zero.")


def take_back(gateway: Gateway, order_no: int) -> None:
    with _editing(gateway) as connection:
        connection.execute("delete from marked where order_no = ?", [order_no])


@contextmanager
def _editing(gateway: Gateway) -> Iterator[sql.Connection]:
    home = gateway.home
    with home.data_lock, sql.workbench() as (connection, _):
        # Otherwise two people could each order the same.
        if gateway.reader.is_outdated or is_due(home):
            raise Refused("Something has changed since these figures were built. Refresh first.")
        log = Log.shown(home)
        connection.execute(f"create table marked as {marked_orders.rows(log)}")
        yield connection
        sql.publish_parquet(connection, "from marked", marked_orders.path(log), home)
