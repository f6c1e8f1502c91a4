"""Writes the query that reports/hotspots.sql needs: the counts for each value, pair and product.

There are too many pairs and products to count them all over many orders. So they are first counted
on a sample, and only those that show promise there are counted on all orders.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from warehouse import filter_values, sql
from warehouse.catalogue import kept
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import NAMES, ORDERS, PRODUCTS, ROWS_OF_ORDERS, UNKNOWN, Level
from warehouse.periods import Span

NAME = "hotspots"
# Orders times pairs of dimensions, which takes about a third of a second to count.
MOST_COUNTED = 2_500_000
FEWEST_SAMPLED, MOST_SAMPLED = 4_000, 40_000
MOST_PAIRS_RECOUNTED, MOST_PRODUCTS_RECOUNTED = 6, 20
# Of evidence, in the sample: about three standard errors.
PROMISING = 4.5
LONGEST_BASKET = 10
# Each distinct count in a query takes a hash table of several megabytes on every thread.
MOST_SIZED_AT_ONCE = 12

_FOLDER = Path(__file__).with_name("reports")


@dataclass(frozen=True)
class _Search:
    """What is counted. A dimension is known by its place: those of orders, then of products."""

    # `sampled` or `judged`.
    rows: str
    order_dimensions: int
    pairs: list[tuple[int, int]]
    # By their places, the columns that describe a line's product.
    products: dict[int, str]
    # Whether only the products in the variable `promising` are counted.
    is_narrowed: bool = False


def searched(gateway: Gateway) -> list[str]:
    """The dimensions in which orders differ. A query needs at least one."""
    sizes: dict[str, int] = {}
    for mart, names in _by_mart(gateway, Level.ORDER).items():
        rows = mart if mart == ORDERS else f"{ORDERS} left join {mart} using (order_key)"
        sizes |= _sizes(gateway, rows, tuple(names))
    return _simplest_first(sizes) or ["client_id"]


def _of_products(gateway: Gateway) -> list[str]:
    names = [name for names in _by_mart(gateway, Level.PRODUCT).values() for name in names]
    # The empty row stands for the products that no file describes.
    rows = f"(from {PRODUCTS} union all by name select null as client_id)"
    return [*_simplest_first(_sizes(gateway, rows, tuple(names))), "variant_id"]


def _by_mart(gateway: Gateway, level: Level) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, dimension in gateway.dimensions.items():
        if level in dimension.levels and not (name in NAMES or dimension.follows_outcome):
            found.setdefault(dimension.source, []).append(name)
    return found


@lru_cache(maxsize=200)
def _sizes(gateway: Gateway, rows: str, names: tuple[str, ...]) -> dict[str, int]:
    """Counts each dimension's values. Having none counts as one."""
    columns = [kept.column_of(gateway.dimensions[name]) for name in names]
    counts = [f"count(distinct {column}) + (count({column}) < count(*))::int" for column in columns]
    sizes: list[int] = []
    for start in range(0, len(counts), MOST_SIZED_AT_ONCE):
        some = sql.listed(counts[start : start + MOST_SIZED_AT_ONCE])
        sizes += gateway.query(f"select {some} from {rows}").fetchall()[0]
    return dict(zip(names, sizes, strict=True))


def _simplest_first(sizes: dict[str, int]) -> list[str]:
    """Sorts the dimensions that have several values, those with the fewest first.

    Of two dimensions that mark the same orders, the earlier one is shown.
    """
    return sorted((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__)


def query(
    gateway: Gateway, selected: str, values: dict[str, object], days: Span | None, names: list[str]
) -> tuple[str, dict[str, object]]:
    """The query and its variables, after a look at the orders to see how many there are.

    `selected` defines the orders, with the dimensions `names` in its column `extras`.
    """
    has_otif, orders = gateway.query(
        f"""with {selected}
        select is_mostly_otif(is_otif, outcome), count(is_met(false, is_otif, outcome))
        from selected""",
        values,
        days,
    ).fetchall()[0]
    of_products = _of_products(gateway)
    whole = _Search(
        "sampled",
        len(names),
        list(combinations(range(len(names)), 2)),
        {
            place: kept.column_of(gateway.dimensions[name])
            for place, name in enumerate(of_products, len(names))
        },
    )
    sample_size = min(max(MOST_COUNTED // max(len(whole.pairs), 1), FEWEST_SAMPLED), MOST_SAMPLED)
    one_in = -(-orders // sample_size) or 1
    columns = sql.listed(f"{_value(gateway, name)} as d{place}" for place, name in enumerate(names))
    opening = f"""with {selected},
        judged as materialized (
            select order_key, not is_met({has_otif}, is_otif, outcome) as is_missed, total_lines,
                sample_no, {columns}
            from selected where is_missed is not null),
        sampled as materialized (from judged where sample_no % {one_in} = 0)"""
    search, tried = whole, "(select count(*) from counts) + (select count(*) from products)"
    if one_in > 1:
        search, tried, products = _promising(gateway, opening, values, days, whole, tried)
        values = values | {"promising": products}
    text = f"""{opening}, {_segments(search)},
        search as (
            select {tried} as tried, {orders} as judged_orders,
                [{sql.listed(map(sql.literal, [*names, *of_products]))}] as names),
        members as (
            select is_missed, {_own_values(search)}, products from sampled left join (
                select order_key, list(place || '=' || value) as products from product_marks
                semi join sampled using (order_key) group by order_key) using (order_key))
        from ({_text(NAME)})"""
    return text, values


def _value(gateway: Gateway, name: str) -> str:
    column = f"extras.{sql.identifier(name)}"
    if not filter_values.is_mixed(gateway, name):
        return column
    # Orders with more lines miss more often, so those whose lines differ would always look bad.
    return f"if({column} = '{kept.MULTIPLE}', '{UNKNOWN}', {column})"


def _promising(
    gateway: Gateway,
    opening: str,
    values: dict[str, object],
    days: Span | None,
    whole: _Search,
    tried: str,
) -> tuple[_Search, str, list[str]]:
    """What to count in full, how many segments were looked at, and the products' values."""
    looked_at, pairs, products = gateway.query(
        f"""{opening}, {_segments(whole)},
        promising as (from segments where evidence >= {PROMISING})
        select {tried},
            (select list([place, second_place] order by excess desc) from (
                select place, second_place, max(excess_missed) as excess from promising
                where second_place is not null group by all)),
            (select list((place, value) order by excess_missed desc) from promising
            where place >= {whole.order_dimensions})""",
        values,
        days,
    ).fetchall()[0]
    products = (products or [])[:MOST_PRODUCTS_RECOUNTED]
    narrowed = replace(
        whole,
        rows="judged",
        pairs=(pairs or [])[:MOST_PAIRS_RECOUNTED],
        products={place: whole.products[place] for place, _ in products},
        is_narrowed=True,
    )
    return narrowed, str(int(looked_at)), [value for _, value in products]


def _segments(search: _Search) -> str:
    """The named steps up to `segments`, which has each one's misses and the evidence against it."""
    return f"""
        counts as materialized ({_counts(search)}),
        baskets as materialized (
            select order_key, is_missed, least(total_lines, {LONGEST_BASKET}) as line_count
            from {search.rows} where total_lines > 0 and {bool(search.products)}),
        product_marks as materialized ({_product_marks(search)}),
        products as materialized ({_text("hotspot_products")}),
        segments as (from ({_text("hotspot_segments")}) union all by name from products)"""


def _counts(search: _Search) -> str:
    """SQL for each segment's orders and misses."""
    places = range(search.order_dimensions)
    sets = [
        *(f"({place}, null::int)" for place in places),
        *(f"({a}, {b})" for a, b in search.pairs),
    ]
    # Grouping sets would keep a hash table for each pair, every one as wide as all the dimensions.
    return f"""
        select place, own_values[place + 1] as value, second_place,
            own_values[second_place + 1] as second_value,
            count(*) as orders, sum(is_missed::int)::bigint as missed
        from (select is_missed, {_own_values(search)} from {search.rows})
        cross join (values {sql.listed(sets)}) as sets (place, second_place)
        group by all"""


def _own_values(search: _Search) -> str:
    """SQL for an order's values as one list, in the order of their places."""
    return f"[{sql.listed(f'd{place}' for place in range(search.order_dimensions))}] as own_values"


def _product_marks(search: _Search) -> str:
    """SQL for a row per order and each value that one of its lines' products has."""
    is_wanted = "list_contains(getvariable('promising'), value)" if search.is_narrowed else "true"
    selects = [
        f"""select distinct order_key, {place} as place, {column} as value
        from {ROWS_OF_ORDERS[Level.LINE]} left join {PRODUCTS} using (client_id, variant_id)
        semi join baskets using (order_key) where {is_wanted}"""
        for place, column in search.products.items()
    ]
    nothing = "select 0 as order_key, 0 as place, '' as value where false"
    return " union all ".join(selects) or nothing


def _text(name: str) -> str:
    return (_FOLDER / f"{name}.sql").read_text(encoding="utf-8")
