"""What one more day costs, and a page, as years of the base size pile up behind them."""

import shutil
from datetime import date, timedelta
from pathlib import Path

from benchmarks import pages
from benchmarks.bench import Bench, Cost, add, orderlens, rewritten, size_of, verdict
from warehouse.catalogue.datasets import DATASETS
from warehouse.gateway import Gateway
from warehouse.sql import literal
from workspace.home import Workspace

SHARE_OF_A_FULL_LOAD = {3: 0.15, 10: 0.07}


def run(bench: Bench) -> None:
    page_times = {}
    for years in (1, 3, 10):
        home = bench.folder / f"years-{years}"
        full = load(bench, home, years)
        print(f"{years} years: add {full[0]}; refresh {full[1]}; {size_of(home) / 1e9:.1f} GB")
        day = add(home, last_day(bench)), orderlens(home, "refresh")
        print(f"one more day: add {day[0]}; refresh {day[1]}", flush=True)
        if years in SHARE_OF_A_FULL_LOAD:
            share = (day[0] + day[1]).seconds / (full[0] + full[1]).seconds
            verdict("a day, share of the full load", share, SHARE_OF_A_FULL_LOAD[years])
        print(f"the global steps alone: {_global_steps(home)}")
        if years != 3:
            page_times[years] = pages.times(home)
        shutil.rmtree(home)
    verdict("peak memory at ten times the base size, GiB", sum([*full, *day], Cost()).peak_gib, 3)
    pages.compare(page_times[1], page_times[10], "with a tenth of the history", 1.5)


def _global_steps(home: Path) -> Cost:
    """They come out as they were, so no partition is built again."""
    build = Gateway.open(Workspace.open(home)).build
    for files in build.files.values():
        if len(files) == 1 and len(build.partition_days) > 1:
            (home / "models" / files[0]).unlink()
    return orderlens(home, "refresh")


def load(bench: Bench, home: Path, years: int) -> tuple[Cost, Cost]:
    """Three files for each year, up to the start of the sample's last day."""
    adding = Cost()
    for back in range(years - 1, 0, -1):
        adding += add(home, [_years_ago(bench, path, back) for path in bench.files])
    adding += add(home, _before_last_day(bench))
    return adding, orderlens(home, "refresh")


def _years_ago(bench: Bench, path: Path, years: int) -> Path:
    """Orders that were open at the end of that year stay so, as some always do."""
    earlier = {
        name: f"({name}[:10]::date - {364 * years})::varchar || {name}[11:]"
        for name, field in DATASETS[path.stem].fields.items()
        if field.kind.is_time
    }
    return rewritten(bench, path, earlier | {"order_id": f"'{100 - years}-' || order_id"})


def _cut() -> str:
    return literal(date.today() - timedelta(1))


def _placed_before(bench: Bench) -> str:
    orders = f"read_csv({literal(bench.files[0])}, all_varchar = true)"
    return f"order_id in (select order_id from {orders} where order_date < {_cut()})"


def _before_last_day(bench: Bench) -> list[Path]:
    orders, lines, events = bench.files
    as_they_stood = {
        "ship_date": f"if(ship_date < {_cut()}, ship_date, null)",
        "delivered_date": f"if(delivered_date < {_cut()}, delivered_date, null)",
        "order_status": f"""case when ship_date >= {_cut()} then 'Open'
            when delivered_date >= {_cut()} then 'Shipped' else order_status end""",
    }
    return [
        rewritten(bench, orders, as_they_stood, f"order_date < {_cut()}"),
        rewritten(bench, lines, {}, _placed_before(bench)),
        rewritten(bench, events, {}, f"event_ts < {_cut()}"),
    ]


def last_day(bench: Bench) -> list[Path]:
    """The orders that came or moved on that day, the new ones' lines, and the day's events."""
    orders, lines, events = bench.files
    return [
        rewritten(
            bench, orders, {}, f"greatest(order_date, ship_date, delivered_date) >= {_cut()}"
        ),
        rewritten(bench, lines, {}, f"not {_placed_before(bench)}"),
        rewritten(bench, events, {}, f"event_ts >= {_cut()}"),
    ]
