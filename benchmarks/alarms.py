"""How often the finders of change raise an alarm on a sample in which nothing happens."""

from datetime import date, timedelta
from pathlib import Path

from analysis.findings import changes
from analysis.query_context import QueryContext
from benchmarks.bench import Bench, verdict
from etl import sample
from etl.add import add
from etl.build.refresh import refresh
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace.home import Workspace

SAMPLES, ORDERS = 20, 6000
FINDERS = (changes.slowdowns, changes.detours, changes.service_level, changes.touchless_share)
ORDER_FILES = ("orders", "order_lines", "order_events")


def run(bench: Bench) -> None:
    alarmed = [seed for seed in range(SAMPLES) if found(bench.folder / f"alarms-{seed}", seed)]
    verdict(f"Samples with an alarm, of {SAMPLES}", len(alarmed), 1)


def found(folder: Path, seed: int) -> list[str]:
    home, today = Workspace.open(folder / "home"), date(2026, 1, 1) + timedelta(17 * seed)
    for path in sample.write(folder, ORDERS, seed, today, is_eventful=False):
        if path.stem in ORDER_FILES:
            add(Log.own(home), path, ImportConfig(dataset=path.stem))
    refresh(home)
    with Gateway.open(home) as gateway:
        context = QueryContext(gateway, Selection(today - timedelta(90), today - timedelta(1)))
        return [finding.text for finder in FINDERS for finding in finder(context)]
