"""State-to-state counts and median times from the events file, against pm4py."""

import subprocess
from datetime import timedelta

from benchmarks.bench import Bench, add, orderlens, rivals_python, timed, verdict
from warehouse import selection
from warehouse.gateway import Gateway
from workspace.home import Home

# The further question is the same one for the last 90 days, in a process that has answered it once.
PM4PY = """
import sys, time, pandas, pm4py
started = time.perf_counter()
log = pandas.read_csv(sys.argv[1], parse_dates=["event_ts"])
log = pm4py.format_dataframe(log, "order_id", "state", "event_ts")
pm4py.discover_dfg(log), pm4py.discover_performance_dfg(log, perf_aggregation_key="median")
loaded = time.perf_counter()
recent = log[log["event_ts"] >= log["event_ts"].max() - pandas.Timedelta(days=90)]
pm4py.discover_dfg(recent), pm4py.discover_performance_dfg(recent, perf_aggregation_key="median")
print(loaded - started, time.perf_counter() - loaded)
"""


def run(bench: Bench) -> None:
    home, events = bench.folder / "mining", bench.files[-1]
    first = add(home, [events]) + orderlens(home, "refresh")
    first += orderlens(home, "report", "states", "--by", "next_state")
    gateway = Gateway.open(Home.open(home))
    selection.run(gateway, "states", by=["next_state"]).fetchall()
    recent = selection.Selection(gateway.build.now.date() - timedelta(90))
    further = timed(lambda: selection.run(gateway, "states", recent, ["next_state"]).fetchall())
    printed = subprocess.run(
        [rivals_python(), "-c", PM4PY, events], capture_output=True, text=True, check=True
    )
    their_first, their_further = map(float, printed.stdout.split()[-2:])
    print(f"from the file: {first.seconds:.1f} s against {their_first:.1f} s")
    print(f"a further question: {further:.2f} s against {their_further:.2f} s")
    verdict("from the file, times faster", their_first / first.seconds, 1, is_floor=True)
    verdict("a further question, times faster", their_further / further, 20, is_floor=True)
