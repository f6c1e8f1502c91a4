"""Adding, refreshing and reporting at the base size."""

import shutil
from datetime import date, timedelta
from statistics import median

from benchmarks.bench import Bench, Cost, add, orderlens, rewritten, size_of, timed, verdict
from warehouse import selection
from warehouse.catalogue.datasets import DATASETS
from warehouse.gateway import Gateway
from warehouse.reports import REPORTS
from warehouse.sql import listed, literal
from workspace.home import Workspace

OVERLAPPING, SMALL = 150, 2000


def load(bench: Bench) -> None:
    floor, (_, adding, refreshing) = bench.floor, bench.base
    print(f"floor {floor:.1f} s; add {adding}; refresh {refreshing}")
    verdict("add and refresh, times the floor", (adding + refreshing).seconds / floor, 6)
    verdict("peak memory, GiB", (adding + refreshing).peak_gib, 1.5)


def small_load(bench: Bench) -> None:
    """Adds and refreshes a first small file, each time in a new workspace."""
    orders, loads, starts = bench.small_sample(SMALL)[0], [], []
    for run in range(7):
        home = bench.folder / f"small-{run}"
        loads.append((add(home, [orders]) + orderlens(home, "refresh")).seconds)
        starts.append(orderlens(home, "imports").seconds)
    print(f"add and refresh {median(loads):.2f} s; imports {median(starts):.2f} s")
    verdict(f"{SMALL:,} orders, times the command imports", median(loads) / median(starts), 5)


def daily_export(bench: Bench) -> None:
    """Adds the whole history again, with another carrier for the latest 1% of the orders."""
    orders, *others = bench.files
    since = f"select quantile_disc(order_date, 0.99) from {literal(orders)}"
    is_recent = f"order_date::timestamp > ({since})"
    changed = rewritten(bench, orders, {"carrier": f"if({is_recent}, 'Other', carrier)"})
    # Without their last order, as the very same file would be passed over.
    last = f"order_id <> (select max(order_id) from {literal(orders)})"
    again = [rewritten(bench, path, {}, last) for path in others]
    for what, files in [("orders", [changed]), ("all three files", [changed, *again])]:
        home = bench.copy_of_base(f"daily {what}")
        adding, refreshing = add(home, files), orderlens(home, "refresh")
        print(f"{what}: add {adding}; refresh {refreshing}")
        verdict("share of a full refresh", refreshing.seconds / bench.base[2].seconds, 0.3)
        shutil.rmtree(home)


def findings(bench: Bench) -> None:
    """Times the Overview's findings as the first thing that a process asks of the build."""
    home = bench.base[0]
    whole = median(orderlens(home, "findings").seconds for _ in range(3))
    start = median(orderlens(home, "imports").seconds for _ in range(3))
    print(f"findings {whole:.2f} s, of which any command takes {start:.2f} s to start")
    verdict("without that start, share of the floor", (whole - start) / bench.floor, 1 / 5)


def spelled_times(bench: Bench) -> None:
    home, cost = bench.folder / "spelled", Cost()
    for path in bench.files:
        changes = {
            name: f"""if(length({name}) = 10, strftime({name}::date, '%-m/%-d/%y'),
                strftime({name}::timestamp, '%-m/%-d/%y %-I:%M %p'))"""
            for name, field in DATASETS[path.stem].fields.items()
            if field.kind.is_time
        }
        cost += add(home, [rewritten(bench, path, changes)])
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
        add(home, [rewritten(bench, source, changes)])
        verdict(
            f"{what} changed, share of a full refresh",
            orderlens(home, "refresh").seconds / full,
            1 / 4,
        )


def reports(bench: Bench) -> None:
    gateway, times = Gateway.open(Workspace.open(bench.base[0])), {}
    for name, report in REPORTS.items():
        takes_no_weeks = report.is_list or report.needs_period_before or name == "hotspots"
        if report.dated_by and not takes_no_weeks:
            times[name] = timed(selection.run(gateway, name, by=["week"]).fetchall)
    print(listed(f"{name} {seconds:.2f} s" for name, seconds in times.items()))
    verdict(
        "slowest report by week over all dates, share of the floor",
        max(times.values()) / bench.floor,
        1 / 5,
    )


def overlapping(bench: Bench) -> None:
    """Each export holds every order so far as it then stood, at a tenth of the base's volume."""
    orders = bench.small_sample(bench.orders // 10)[0]
    home, last_alone = bench.folder / "overlapping", bench.folder / "last-alone"
    for days_left in range(OVERLAPPING - 1, -1, -1):
        cut = literal(date.today() - timedelta(365 - OVERLAPPING + days_left))
        as_they_stood = {
            name: f"if({name} < {cut}, {name}, null)" for name in ("ship_date", "delivered_date")
        }
        export = rewritten(bench, orders, as_they_stood, f"order_date < {cut}")
        adding = add(home, [export])
    add(last_alone, [export])
    for each in (home, last_alone):
        orderlens(each, "refresh")
    print(f"the last took {adding}; {size_of(home) / 1e6:.1f} MB in all")
    for what in ("imports", ""):
        ratio = size_of(home / what) / size_of(last_alone / what)
        print(f"{what or 'workspace'}: {ratio:.1f} times what the last export takes alone")
