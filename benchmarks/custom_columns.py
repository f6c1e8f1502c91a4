"""The command findings on 3,000 orders with 20, 35 and 50 columns of the user's own."""

from itertools import cycle, islice
from pathlib import Path

import duckdb

from benchmarks.bench import Bench, add, orderlens, verdict
from warehouse import sql

ORDERS, COLUMN_COUNTS = 3000, (20, 35, 50)
# How many values each column has, in turn.
SIZES = (2, 3, 5, 8, 12, 20, 40, 80, 200, 2000)


def run(bench: Bench) -> None:
    for count in COLUMN_COUNTS:
        home, orders = bench.folder / f"columns-{count}", bench.folder / f"columns-{count}.csv"
        write_orders(orders, count)
        add(home, [orders], *(f"--keep=own_{place}" for place in range(count)))
        orderlens(home, "refresh")
        cost = orderlens(home, "findings", "--from", "2026-02-01", "--to", "2026-03-31")
        verdict(f"{count} columns, in {cost.seconds:.1f} s, GiB", cost.peak_gib, 1)


def write_orders(path: Path, column_count: int) -> None:
    """One order in ten is late, and more of those with one value of the third column."""
    columns = sql.listed(
        f"'a longer value ' || hash(order_id || '/{place}') % {size} as own_{place}"
        for place, size in enumerate(islice(cycle(SIZES), column_count))
    )
    duckdb.sql(f"""
        select order_id, {columns}, date '2026-02-01' + (order_id % 59)::int as promised_date,
            promised_date + (hash(order_id) % 10 < if(own_2 like '% 0', 3, 1))::int as ship_date
        from range({ORDERS}) as orders (order_id)""").write_csv(str(path))
