"""Positions with 90 daily counts and a year of sales, on one day in three."""

import shutil

import duckdb

from benchmarks.bench import Bench, add, orderlens, verdict
from warehouse.sql import literal


def run(bench: Bench) -> None:
    seconds = []
    for positions in (bench.orders // 100, bench.orders // 10):
        home, stock, sales = (bench.folder / name for name in ("stock", "stock.csv", "sales.csv"))
        keys = "'SKU-' || n // 50 as variant_id, 'Shop ' || n % 50 as shop_id"
        days = f"range({positions}) as numbers (n) cross join range({{}}) as past (ago)"
        duckdb.execute(f"""
            copy (
                select {keys}, current_date - ago::int as snapshot_date,
                    hash(n * 1000 + ago) % 120 as current_stock_qty
                from {days.format(90)}
            ) to {literal(stock)};
            copy (
                select {keys}, current_date - ago::int as sale_date,
                    1 + hash(n + ago) % 4 as quantity
                from {days.format(365)} where hash(n * 1000 + ago) % 3 = 0
            ) to {literal(sales)}""")
        adding, refreshing = add(home, [stock, sales]), orderlens(home, "refresh")
        print(f"{positions:,} positions: add {adding}; refresh {refreshing}")
        seconds.append((adding + refreshing).seconds)
        shutil.rmtree(home)
    verdict("ten times the positions, times as long", seconds[1] / seconds[0], 10)
    verdict("peak memory of the refresh, GiB", refreshing.peak_gib, 4)
    add(home, [stock, sales], program=bench.first_release)
    released = orderlens(home, "refresh", program=bench.first_release)
    print(f"the first release refreshes them in {released}")
    verdict("the refresh, times the first release's", refreshing.seconds / released.seconds, 1.5)
