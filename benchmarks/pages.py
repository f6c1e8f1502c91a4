"""The time that the server takes to draw each page after a filter changes."""

import logging
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from unittest.mock import patch

from benchmarks.bench import Bench, add, orderlens, timed, verdict
from warehouse.metrics.dimensions import Level
from workspace import accounts
from workspace.home import Workspace

SMALL = 10_000
SITES = ("RTM", "LEJ", "LYS")


def run(bench: Bench) -> None:
    small, large = bench.folder / "pages-small", bench.copy_of_base("pages-large")
    files = bench.small_sample(SMALL)
    add(small, files)
    add(large, [path for path in files if not path.stem.startswith("order")])
    compare(times(small), times(large), f"at {SMALL:,} orders", 2)


def compare(small: dict[str, float], large: dict[str, float], against: str, limit: float) -> None:
    for path, seconds in large.items():
        print(f"{path}: {small[path]:.2f} s and {seconds:.2f} s, {seconds / small[path]:.1f} times")
    ratio = max(seconds / small[path] for path, seconds in large.items())
    verdict(f"worst page, times its time {against}", ratio, limit)


def times(folder: Path) -> dict[str, float]:
    """For each page on orders, on the last 90 days."""
    from analysis import findings
    from pages import PAGES

    logging.disable(logging.WARNING)
    orderlens(folder, "refresh")
    workspace = SimpleNamespace(home=Workspace.open(folder))
    accounts.add(workspace.home, "admin", "a long password", accounts.Role.ADMIN)
    paths = [page.path for page in PAGES if page.about is Level.ORDER]
    found = {path: _seconds(workspace, path) for path in paths}
    with patch.object(findings, "ranked", return_value=[]):
        found["overview up to its findings"] = _seconds(workspace, "overview")
    return found


def _seconds(workspace: SimpleNamespace, path: str) -> float:
    from analysis import query_context
    from tests.pages.running import App

    app, runs = App(workspace, "admin", path), []
    for site in SITES:
        query_context._fetch.cache_clear()
        app.widget("multiselect", "Site").set_value([site])
        runs.append(timed(app.run))
    return median(runs)
