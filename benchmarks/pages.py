"""The time that the server takes to draw each page after a filter changes."""

import logging
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from benchmarks.bench import Bench, add, orderlens, timed, verdict
from warehouse.catalogue.dimensions import Level
from workspace import accounts
from workspace.home import Home

SMALL = 10_000
SITES = ("RTM", "LEJ", "LYS")


def run(bench: Bench) -> None:
    logging.disable(logging.WARNING)
    small, large = bench.folder / "pages-small", bench.copy_of_base("pages-large")
    files = bench.small_sample(SMALL)
    add(small, files)
    add(large, [path for path in files if not path.stem.startswith("order")])
    times = [_times(home) for home in (small, large)]
    for path, seconds in times[1].items():
        print(f"{path}: {times[0][path]:.2f} s and {seconds:.2f} s")
    ratio = max(seconds / times[0][path] for path, seconds in times[1].items())
    verdict(f"worst page, times its time at {SMALL:,} orders", ratio, 4)


def _times(folder: Path) -> dict[str, float]:
    from analysis import figures
    from pages import PAGES
    from tests.pages.running import App

    orderlens(folder, "refresh")
    desk = SimpleNamespace(home=Home.open(folder))
    accounts.add(desk.home, "admin", "a long password", accounts.Role.ADMIN)
    times = {}
    for page in [page for page in PAGES if page.about is Level.ORDER]:
        app, runs = App(desk, "admin", page.path), []
        for site in SITES:
            figures._fetch.cache_clear()
            app.widget("multiselect", "Site").set_value([site])
            runs.append(timed(app.run))
        times[page.path] = median(runs)
    return times
