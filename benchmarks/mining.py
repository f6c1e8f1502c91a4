"""Paths, and the waits for each step, against pm4py: the same answers, and how fast."""

import json
import subprocess
from collections import defaultdict
from math import isclose
from typing import Any

import duckdb

from benchmarks.bench import Bench, add, orderlens, rivals_python, timed, verdict
from warehouse import selection
from warehouse.gateway import Gateway
from warehouse.sql import literal
from workspace.home import Workspace

PM4PY = """
import json, sys, time, pandas, pm4py
started = time.perf_counter()
log = pandas.read_csv(sys.argv[1], parse_dates=["event_ts"])
log = pm4py.format_dataframe(log, "order_id", "state", "event_ts")
loaded = time.perf_counter()
paths = pm4py.get_variants(log)
arrows, _, _ = pm4py.discover_performance_dfg(log)
ended = time.perf_counter()
print(json.dumps({
    "loading": loaded - started,
    "answering": ended - loaded,
    "paths": {" > ".join(path): orders for path, orders in paths.items()},
    "waits": [[*pair, wait["median"] / 3600, wait["sum"] / 3600] for pair, wait in arrows.items()],
}))
"""


def run(bench: Bench) -> None:
    home, events = bench.folder / "mining", bench.folder / "steps.csv"
    # Without messages there are no notes, which pm4py does not know.
    duckdb.execute(f"""
        copy (select order_id, event_id, event_ts, state from {literal(bench.files[-1])})
        to {literal(events)}""")
    loading = add(home, [events]) + orderlens(home, "refresh")
    gateway, answers = Gateway.open(Workspace.open(home)), {}

    def answer() -> None:
        for name in ("paths", "steps", "flow"):
            answers[name] = selection.run(gateway, name).to_arrow_table().to_pylist()

    answering = timed(answer)
    printed = subprocess.run(
        [rivals_python(), "-c", PM4PY, events], capture_output=True, text=True, check=True
    )
    theirs = json.loads(printed.stdout.splitlines()[-1])
    print(f"loading: {loading.seconds:.1f} s against {theirs['loading']:.1f} s")
    print(f"paths and waits: {answering:.2f} s against {theirs['answering']:.2f} s")
    verdict("answers that differ", _differences(answers, theirs), 0)
    verdict("share of its time once the file is in", answering / theirs["answering"], 0.2)


def _differences(ours: dict[str, list[dict[str, Any]]], theirs: dict[str, Any]) -> int:
    """In each path's orders, the median wait between two steps, and each step's total wait."""
    expected, totals = dict(theirs["paths"]), defaultdict(float)
    for previous, step, median, total in theirs["waits"]:
        expected[previous, step] = median
        totals[step,] += total
    expected |= totals
    found = {row["path"]: row["orders"] for row in ours["paths"]}
    found |= {(row["state"],): row["total_wait_hrs"] for row in ours["steps"]}
    found |= {(row["previous_state"], row["state"]): row["median_wait_hrs"] for row in ours["flow"]}
    found = {key: value for key, value in found.items() if value is not None}
    print(f"{len(expected)} answers compared")
    return sum(
        not isclose(found.get(key, -1), expected.get(key, -1), rel_tol=1e-9, abs_tol=1e-9)
        for key in found.keys() | expected.keys()
    )
