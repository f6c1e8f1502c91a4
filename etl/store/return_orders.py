"""Finds the orders that are really returns, where orders and lines come in separate files.

Nothing in such an order's own row need say so, but all its lines are returns.
"""

from collections.abc import Sequence

from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS

LINES = "order_lines"


def files_of_lines(connection: sql.Connection, log: Log, imports: Sequence[Import]) -> list[int]:
    """The positions of the imports of lines that have returns, and are no mere list of those.

    Only there does it mean something that an order has no other line.
    """
    with_returns = [each for each in imports if each.dataset == LINES and RETURNS in each.tables]
    return [
        each.position
        for each in with_returns
        if each.source or sql.value(connection, f"select exists ({log.rows(each, LINES)})")
    ]


def start_of_lines(connection: sql.Connection, lines: str, orders: str) -> float:
    """When the first order that has a line was placed, in seconds since 1970."""
    query = f"""select coalesce(epoch(min(instant(order_date))), 0)
        from ({orders}) semi join ({lines}) using (company_id, order_id)"""
    return float(sql.value(connection, query))


def numbers(returns: str, lines: str, orders: str, positions: Sequence[int], start: float) -> str:
    """SQL for the orders with a return in one of these imports, no line and no positive value.

    An order from before the `start` of the lines is none, as its own lines were not exported.
    """
    is_sale = f"order_value > 0 or epoch(instant(order_date)) < {start}"
    return f"""select distinct company_id, order_id
        from (from ({returns}) where {sql.is_among("last_import", positions)})
        anti join ({lines}) using (company_id, order_id)
        anti join (from ({orders}) where {is_sale}) using (company_id, order_id)"""


def completed(returns: str, orders: str, return_orders: str) -> str:
    """SQL for the returns, with the client, date and currency that their return order has."""
    return f"""
        select own.* replace (
            coalesce(own.client_id, head.client_id) as client_id,
            coalesce(head.order_date, own.return_date, head.ship_date) as return_date,
            coalesce(own.currency, head.currency) as currency)
        from ({returns}) as own
        left join (from ({orders}) semi join ({return_orders}) using (company_id, order_id)) as head
            on own.company_id = head.company_id and own.order_id = head.order_id
            and own.is_among_orders"""
