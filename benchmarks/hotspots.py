"""The report hotspots over all dates, on the base orders with ten columns of the user's own."""

from statistics import median

import duckdb

from benchmarks.bench import Bench, add, orderlens, timed, verdict
from warehouse import selection
from warehouse.gateway import Gateway
from workspace.home import Workspace

# How many values each column has.
SIZES = (2, 3, 5, 8, 12, 20, 40, 80, 200, 500)


def run(bench: Bench) -> None:
    orders, lines, _events = bench.files
    home, widened = bench.folder / "hotspots", bench.folder / "orders-with-columns.csv"
    columns = ", ".join(f"'v' || hash(order_id, {size}) % {size} as own_{size}" for size in SIZES)
    duckdb.read_csv(str(orders), all_varchar=True).project(f"*, {columns}").write_csv(str(widened))
    cost = add(home, [widened], *(f"--keep=own_{size}" for size in SIZES)) + add(home, [lines])
    print(f"add and refresh, without events: {cost + orderlens(home, 'refresh')}")
    with Gateway.open(Workspace.open(home)) as gateway:
        first, *later = (
            timed(lambda: selection.run(gateway, "hotspots").fetchall()) for _ in range(4)
        )
    verdict("the first on a build, which also sizes the dimensions, seconds", first, 2)
    verdict("later ones, seconds", median(later), 2)
