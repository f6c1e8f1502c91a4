"""Runs the benchmarks that are named, or all but `history`, the longest."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    alarms,
    custom_columns,
    forecast,
    history,
    hotspots,
    hourly_pulls,
    mining,
    ordering,
    pages,
    pulling,
    reviews,
    risk,
    rules,
    speed,
    stock,
    stress,
)
from benchmarks.bench import Bench

BENCHMARKS = {
    "load": speed.load,
    "small": speed.small_load,
    "daily": speed.daily_export,
    "findings": speed.findings,
    "spelled": speed.spelled_times,
    "reuse": speed.reuse,
    "reports": speed.reports,
    "hotspots": hotspots.run,
    "columns": custom_columns.run,
    "pages": pages.run,
    "mining": mining.run,
    "overlapping": speed.overlapping,
    "pull": pulling.run,
    "hourly": hourly_pulls.run,
    "reviews": reviews.run,
    "rules": rules.run,
    "stock": stock.run,
    "forecast": forecast.run,
    "ordering": ordering.run,
    "risk": risk.run,
    "alarms": alarms.run,
    "stress": stress.run,
    "history": history.run,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
parser.add_argument("--orders", type=int, default=1_000_000, help="the base size")
parser.add_argument(
    "--public-data",
    type=Path,
    default=Path("../shared/data"),
    help="a folder with olist/, scms/, vn2/ and maven_toys/, for the back-tests",
)
options = parser.parse_args()
if unknown := set(options.names) - set(BENCHMARKS):
    parser.error(f"no such benchmark: {', '.join(unknown)}")
with TemporaryDirectory(prefix="orderlens-benchmark-") as folder:
    bench = Bench(Path(folder), options.orders, options.public_data)
    for name in options.names or list(BENCHMARKS)[:-1]:
        print(f"\n## {name}", flush=True)
        BENCHMARKS[name](bench)
