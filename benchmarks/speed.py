"""Adding, refreshing and reporting at the base size and at ten times that."""

import shutil
from datetime import date
from pathlib import Path

import duckdb

from benchmarks.bench import Bench, Cost, add, orderlens, timed, verdict
from warehouse import selection
from warehouse.catalogue.datasets import DATASETS
from warehouse.gateway import Gateway
from warehouse.reports import REPORTS
from warehouse.sql import listed, literal
from workspace.home import Home

DAYS = 30


def load(bench: Bench) -> None:
    floor, (_, adding, refreshing) = bench.floor, bench.base
    print(f"floor {floor:.1f} s; add {adding}; refresh {refreshing}")
    verdict("add and refresh, times the floor", (adding + refreshing).seconds / floor, 4)
    verdict("peak memory, GiB", (adding + refreshing).peak_gib, 4)


def _rewritten(bench: Bench, source: Path, changes: dict[str, str], where: str = "true") -> Path:
    target = bench.folder / f"changed-{source.name}"
    rows = duckdb.read_csv(str(source), all_varchar=True).filter(where)
    columns = listed(f"{changes.get(name, name)} as {name}" for name in rows.columns)
    rows.project(columns).query("changed", f"copy changed to {literal(target)}")
    return target


def spelled_times(bench: Bench) -> None:
    home, cost = bench.folder / "spelled", Cost()
    for path in bench.files:
        changes = {
            name: f"""if(length({name}) = 10, strftime({name}::date, '%-m/%-d/%y'),
                strftime({name}::timestamp, '%-m/%-d/%y %-I:%M %p'))"""
            for name, field in DATASETS[path.stem].fields.items()
            if field.kind.is_time
        }
        cost += add(home, [_rewritten(bench, path, changes)])
    cost += orderlens(home, "refresh")
    print(cost)
    verdict("times that of ISO times", cost.seconds / (bench.base[1] + bench.base[2]).seconds, 1.5)


def reuse(bench: Bench) -> None:
    home, full = bench.copy_of_base("reuse"), bench.base[2].seconds
    rules, stock = bench.sample / "discount_rules.csv", bench.sample / "stock_snapshot.csv"
    add(home, [rules, stock, bench.sample / "sales.csv"])
    orderlens(home, "refresh")
    verdict(
        "nothing new, share of a full refresh", orderlens(home, "refresh").seconds / full, 1 / 20
    )
    for what, source, changes in [
        ("one rule", rules, {"channel": "if(code = 'AFF-*', 'Partner', channel)"}),
        ("a stock file", stock, {"current_stock_qty": "current_stock_qty::int + 1"}),
    ]:
        add(home, [_rewritten(bench, source, changes)])
        verdict(
            f"{what} changed, share of a full refresh",
            orderlens(home, "refresh").seconds / full,
            1 / 4,
        )


def reports(bench: Bench) -> None:
    gateway, times = Gateway.open(Home.open(bench.base[0])), {}
    for name, report in REPORTS.items():
        if report.dated_by and not (report.is_list or report.needs_period_before):
            times[name] = timed(selection.run(gateway, name, by=["week"]).fetchall)
    print(listed(f"{name} {seconds:.2f} s" for name, seconds in times.items()))
    verdict(
        "slowest report by week over all dates, share of the floor",
        max(times.values()) / bench.floor,
        1 / 5,
    )


def daily_exports(bench: Bench) -> None:
    """Each export holds everything up to its day, and one more day than the export before."""
    home, refreshes = bench.folder / "daily", []
    for days_left in range(DAYS - 1, -1, -1):
        known = f"order_id[4:]::int <= 100000 + {bench.orders} * (1 - {days_left} / 365)"
        adding = sum(
            (add(home, [_rewritten(bench, path, {}, known)]) for path in bench.files), Cost()
        )
        if days_left in (DAYS - 1, 1, 0):
            refreshes.append(orderlens(home, "refresh"))
            print(f"export {DAYS - days_left}: add {adding}; refresh {refreshes[-1]}", flush=True)
    verdict(
        "refresh after the 30th export, times the first",
        refreshes[-1].seconds / refreshes[0].seconds,
        1.5,
    )
    shutil.rmtree(home)


def tenfold(bench: Bench) -> None:
    base, home, adding = bench.base[1] + bench.base[2], bench.folder / "tenfold", Cost()
    for part in range(10):
        for path in bench.files:
            adding += add(home, [_rewritten(bench, path, {"order_id": f"'{part}' || order_id"})])
    refreshing = orderlens(home, "refresh")
    asking = orderlens(home, "report", "otif", "--by", "week", "--to", date.today())
    print(f"add {adding}; refresh {refreshing}; otif by week {asking}")
    verdict("times the base size's time", (adding + refreshing).seconds / base.seconds, 13)
    verdict("peak memory, GiB", (adding + refreshing).peak_gib, 8)
