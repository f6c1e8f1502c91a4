"""Marking an order as placed, so that it is not proposed again, and taking that back."""

from collections.abc import Iterator
from contextlib import contextmanager

from etl.build.refresh import is_due
from etl.store import marked_orders
from etl.store.log import Log
from warehouse import sql
from warehouse.gateway import Gateway
from workspace.errors import Refused

# An order that is planned from an older count is taken to be a trial on an old export.
FRESH_COUNT_DAYS = 45


def mark(gateway: Gateway, order: sql.Relation, needs: sql.Relation, by: str) -> None:
    """`order` has rows of the report buy, and `needs` those of reorder that it was made from.

    Each product's quantity is shared out by its shops' needs. It shows after the next refresh.
    """
    with _editing(gateway) as connection:
        connection.register("ordered", order.to_arrow_table())
        connection.register("needs", needs.to_arrow_table())
        added = sql.value(
            connection,
            f"""insert into marked
            select (select coalesce(max(order_no), 0) + 1 from marked), organization_id, variant_id,
                shop_id, round(order_qty * restock_qty / needed_qty, 4),
                arrival_date + if(count_age between 0 and {FRESH_COUNT_DAYS}, count_age, 0),
                counted_on, $by, now()
            from (
                select *, arrival_date - ceil(lead_days)::integer as counted_on,
                    ($today - counted_on)::integer as count_age
                from ordered inner join needs using (organization_id, variant_id))
            where order_qty > 0 and restock_qty > 0""",
            {"by": by, "today": gateway.calendar_day},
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
