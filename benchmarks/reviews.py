"""Both files of last month's review for each of 50 clients, at the base size."""

import duckdb

from benchmarks.bench import Bench, add, orderlens, verdict
from warehouse.sql import literal

CLIENTS = 50


def run(bench: Bench) -> None:
    home, orders, folder = (bench.folder / name for name in ("reviewed", "orders.csv", "reviews"))
    duckdb.execute(f"""copy (
        select * replace ('C' || hash(order_id) % {CLIENTS} as client_id)
        from read_csv({literal(bench.files[0])}, all_varchar = true)) to {literal(orders)}""")
    add(home, [orders, *bench.files[1:]])
    orderlens(home, "refresh")
    cost = orderlens(home, "review", "--each-client", "--out", folder)
    print(f"{len(list(folder.iterdir()))} files in {cost}")
    verdict(f"seconds for {CLIENTS} clients", cost.seconds, 60)
