"""Twenty orders from a database: a refresh and a click after a year of pulls, and after three."""

import logging
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from benchmarks import pages
from benchmarks.bench import Bench, orderlens, timed, verdict
from etl.store.log import RECORD, Log
from workspace import accounts
from workspace.home import Workspace

ORDERS, FEW_PULLS, PULLS_IN_A_YEAR, RUNS = 20, 3, 24 * 365, 5
TABLE = f"""
    create table orders as
    with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < {ORDERS})
    select 'SO-' || n as order_id, date('now', '-9 days') as order_date,
        date('now', '-5 days') as promised_date, date('now', '-6 days') as ship_date,
        0 as order_value
    from numbers"""
CHANGE = "update orders set order_value = order_value + 1 where order_id = 'SO-1'"


def run(bench: Bench) -> None:
    few, year = _workspace(bench.folder, FEW_PULLS), _workspace(bench.folder, PULLS_IN_A_YEAR)
    print(f"merging the copied pulls, once: {_pull(year):.0f} s")
    after_few, after_year = (median(_pull(home) for _ in range(RUNS)) for home in (few, year))
    print(f"a refresh: {after_few:.2f} s after three pulls, {after_year:.2f} s after a year")
    verdict("times its time after three pulls", after_year / after_few, 2)
    pages.compare(_click_seconds(few), _click_seconds(year), "after three pulls", 2)


def _workspace(folder: Path, pulls: int) -> Path:
    """Makes three real pulls and copies the last, as a year of real ones would take hours."""
    home = folder / f"pulls-{pulls}"
    _execute(home, TABLE)
    (query := folder / "query.sql").write_text("select * from orders")
    url = f"sqlite:///{home.with_suffix('.sqlite')}"
    orderlens(home, "source", "add", "wms", "--url", url, "--query-file", query)
    for _ in range(FEW_PULLS - 1):
        _pull(home)
    log = Log.own(Workspace.open(home))
    last = log.imports()[-1]
    for import_id in range(FEW_PULLS + 1, pulls + 1):
        place = Path(shutil.copytree(log.place(last.import_id), log.place(import_id)))
        added_at = last.added_at + timedelta(microseconds=import_id)
        copy = last.model_copy(update={"import_id": import_id, "added_at": added_at})
        (place / RECORD).write_text(copy.model_dump_json(indent=2), encoding="utf-8")
    return home


def _pull(home: Path) -> float:
    """Changes an order, and returns the seconds of the refresh that brings it in."""
    _execute(home, CHANGE)
    return orderlens(home, "refresh").seconds


def _click_seconds(home: Path) -> dict[str, float]:
    """For each page, the time to draw it again."""
    from pages import PAGES
    from tests.pages.running import App

    logging.disable(logging.WARNING)
    workspace = SimpleNamespace(home=Workspace.open(home))
    accounts.add(workspace.home, "admin", "a long password", accounts.Role.ADMIN)
    apps = {page.path: App(workspace, "admin", page.path) for page in PAGES}
    return {path: median(timed(app.run) for _ in range(RUNS)) for path, app in apps.items()}


def _execute(home: Path, statement: str) -> None:
    with closing(sqlite3.connect(home.with_suffix(".sqlite"), isolation_level=None)) as database:
        database.execute(statement)
