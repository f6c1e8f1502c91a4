"""The values that filters offer, as far as a user may see them."""

from functools import lru_cache

from warehouse.catalogue import kept
from warehouse.catalogue.datasets import POSITION_SQL
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import (
    CHANNELS,
    ORDERS,
    PRODUCTS,
    ROWS_OF_ORDERS,
    Dimension,
    Level,
)

MOST_VALUES = 2000
# A path can have hundreds of steps.
LONGEST_NAME = 200


@lru_cache(maxsize=2000)
def of(gateway: Gateway, name: str, is_of_stock: bool = False) -> dict[str, str]:
    """The commonest values with their names, in the order of the names. No two names are equal."""
    dimension = gateway.dimensions[name]
    uses = _uses(gateway, dimension, is_of_stock or dimension.levels == {Level.POSITION})
    rows = gateway.query(f"""
        select value, if(count(*) over (partition by name) > 1, name || ' (' || value || ')', name)
        from (
            select coalesce(value, 'unknown') as value,
                left(coalesce(min(name), any_value(value), 'unknown'), {LONGEST_NAME}) as name,
                sum(uses) as uses
            -- Counted first, as comparing every row's name would take twice as long.
            from (select value, name, count(*) as uses from ({uses}) group by all) group by 1)
        qualify row_number() over (order by uses desc, value) <= {MOST_VALUES}
        order by lower(name), value""").fetchall()
    return dict(rows)


@lru_cache(maxsize=200)
def in_model(gateway: Gateway, model: str, column: str) -> dict[str, str]:
    """The values of a column that is no dimension. Each is its own name."""
    rows = gateway.query(f"""
        select distinct coalesce({column}::varchar, 'unknown') as value, value from {model}
        order by value limit {MOST_VALUES}""").fetchall()
    return dict(rows)


def is_a_step(gateway: Gateway, state: str) -> bool:
    """Whether any order has passed through a state, in whatever spelling."""
    found = gateway.query(
        "from int_partition_steps where state_word(state) = state_word(getvariable('state'))",
        {"state": state},
    )
    return bool(found.limit(1).fetchall())


def _uses(gateway: Gateway, dimension: Dimension, is_of_stock: bool) -> str:
    """SQL for a `value` and its `name` in each row that has the dimension."""
    column = kept.column_of(dimension)
    columns = f"{column} as value, {dimension.named_by or column} as name"
    if is_of_stock and dimension.is_kept:
        positions = f"stock_signals left join {kept.POSITIONS_MART} using ({POSITION_SQL})"
        return f"select {columns} from {positions}"
    if is_of_stock:
        return f"select {columns} from stock_signals"
    if Level.STEP in dimension.levels:
        return "select distinct client_id, state as value, state as name from int_partition_steps"
    if Level.ORDER not in dimension.levels:
        ordered = "select distinct client_id, variant_id from stg_lines"
        return (
            f"select {columns} from ({ordered}) left join {PRODUCTS} using (client_id, variant_id)"
        )
    if dimension.source in (ORDERS, CHANNELS):
        return f"select {columns} from {dimension.source}"
    sources = [f"{ORDERS} left join {dimension.source} using (order_key)"]
    if is_mixed(gateway, dimension.name):
        sources += [
            f"{rows} where {column} is not null"
            for level, rows in ROWS_OF_ORDERS.items()
            if level in dimension.levels
        ]
    return " union all ".join(f"select {columns} from {source}" for source in sources)


@lru_cache(maxsize=2000)
def is_mixed(gateway: Gateway, name: str) -> bool:
    """Whether a dimension is a kept column in which some order's lines or events differ."""
    dimension = gateway.dimensions[name]
    if not (dimension.is_kept and dimension.levels & {Level.LINE, Level.EVENT}):
        return False
    query = f"from {kept.ORDERS_MART} where {kept.stored_as(name)} = '{kept.MULTIPLE}' limit 1"
    return bool(gateway.query(query).fetchall())


def states(gateway: Gateway) -> dict[str, bool]:
    """The states and statuses in the data, and whether each means something."""
    return dict(
        gateway.query(f"""
            select distinct state, meaning is not null or rollback_to is not null
            from stg_words order by state limit {MOST_VALUES}""").fetchall()
    )
