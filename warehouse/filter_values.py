"""The values that filters offer, as far as a user may see them."""

from functools import lru_cache

from warehouse.gateway import Gateway
from warehouse.reports import STOCK_DIMENSIONS

MOST_VALUES = 1000
NAMES = {"client_id": "client_name", "site_id": "site_name"}


@lru_cache(maxsize=1000)
def of(gateway: Gateway, dimension: str) -> dict[str, str]:
    """The commonest values with their names, in the order of the names."""
    table = "mart_order_channels" if dimension == "channel" else "mart_order_dimensions"
    table = "stock_signals" if dimension in STOCK_DIMENSIONS else table
    rows = gateway.query(f"""
        select * from (
            select coalesce({dimension}, 'unknown'), {NAMES.get(dimension, dimension)} as name
            from {table} group by all order by count(*) desc, 1 limit {MOST_VALUES})
        order by lower(name), 1""").fetchall()
    return {value: name or value for value, name in rows}


def states(gateway: Gateway) -> dict[str, bool]:
    """The states and statuses in the data, and whether each means something."""
    return dict(
        gateway.query(f"""
            select distinct state,
                coalesce(stage_no, rollback_to) is not null or is_cancelled or is_open
            from stg_words order by state limit {MOST_VALUES}""").fetchall()
    )
