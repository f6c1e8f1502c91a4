"""The values that filters offer, as far as a user may see them."""

from functools import lru_cache

from warehouse.catalogue.dimensions import DIMENSIONS
from warehouse.gateway import Gateway

MOST_VALUES = 1000


@lru_cache(maxsize=1000)
def of(gateway: Gateway, dimension: str) -> dict[str, str]:
    """The commonest values with their names, in the order of the names."""
    entry = DIMENSIONS[dimension]
    rows = gateway.query(f"""
        select * from (
            select coalesce({dimension}, 'unknown'), {entry.named_by or dimension} as name
            from {entry.source} group by all order by count(*) desc, 1 limit {MOST_VALUES})
        order by lower(name), 1""").fetchall()
    return {value: name or value for value, name in rows}


def states(gateway: Gateway) -> dict[str, bool]:
    """The states and statuses in the data, and whether each means something."""
    return dict(
        gateway.query(f"""
            select distinct state, meaning is not null or rollback_to is not null
            from stg_words order by state limit {MOST_VALUES}""").fetchall()
    )
