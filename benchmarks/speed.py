"""Adding, refreshing and reporting at the base size."""

from datetime import date, timedelta

from benchmarks.bench import Bench, Cost, add, orderlens, rewritten, size_of, timed, verdict
from warehouse import selection
from warehouse.catalogue.datasets import DATASETS
from warehouse.gateway import Gateway
from warehouse.reports import REPORTS
from warehouse.sql import listed, literal
from workspace.home import Workspace

OVERLAPPING = 150


def load(bench: Bench) -> None:
    floor, (_, adding, refreshing) = bench.floor, bench.base
    print(f"floor {floor:.1f} s; add {adding}; refresh {refreshing}")
    verdict("add and refresh, times the floor", (adding + refreshing).seconds / floor, 4)
    verdict("peak memory, GiB", (adding + refreshing).peak_gib, 4)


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
