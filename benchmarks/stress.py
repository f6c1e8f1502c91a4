"""Kills adds and refreshes at random moments while readers of different clients query.

File number n gives every client one new order, and marks all orders so far with n. So a reader
can tell from its own rows whether it sees one whole import, and one whole build.
"""

import os
import random
import subprocess
import threading
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from benchmarks.bench import Bench, command, orderlens, verdict
from etl.store.log import Log
from warehouse import selection
from warehouse.gateway import Gateway
from workspace.accounts import Account, Role
from workspace.home import PARTITION_VARIABLE, Workspace

KILLS, READERS, PARTITION_ORDERS = 200, 20, 50
PAUSE_SECONDS = 1.5


def run(bench: Bench) -> None:
    with patch.dict(os.environ, {PARTITION_VARIABLE: str(PARTITION_ORDERS)}):
        home, chance = Workspace.open(bench.folder / "stress"), random.Random(1)
    orderlens(home.root, "add", _file(bench, 1))
    orderlens(home.root, "refresh")
    stop, tallies = threading.Event(), [Counter[str]() for _ in range(READERS)]
    readers = [
        threading.Thread(target=_read, args=(home, f"C{n}", stop, tallies[n]))
        for n in range(READERS)
    ]
    for reader in readers:
        reader.start()
    killed, finished, confirmed = Counter[str](), 0, {"1.csv"}
    usual = {"add": 1.0, "refresh": 1.0}
    try:
        while killed.total() < KILLS:
            name, path = chance.choice(list(usual)), _file(bench, Log.own(home).next_id())
            arguments = (
                command(home.root, name, path) if name == "add" else command(home.root, name)
            )
            with subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL) as process:
                try:
                    process.wait(chance.uniform(0.2, 1) * usual[name])
                except subprocess.TimeoutExpired:
                    process.kill()
                    killed[name] += 1
                    usual[name] *= 1.03
                    continue
            # The moments follow how long a command takes under this load, so they cover all of it.
            usual[name] *= 0.9
            finished += 1
            tallies[0]["failed commands"] += process.returncode != 0
            confirmed |= {path.name} if name == "add" else set()
    finally:
        stop.set()
        for reader in readers:
            reader.join()
    orderlens(home.root, "refresh")
    imports, tally = Log.own(home).imports(), sum(tallies, Counter[str]())
    orders = len(Gateway.open(home).model("orders_enriched").fetchall())
    tally["lost"] = len(confirmed - {record.file for record in imports}) + abs(
        orders - READERS * len(imports)
    )
    tally["left-over drafts"] = len(list(home.folder("tmp").iterdir()))
    print(
        f"killed {dict(killed)}; {finished} finished; {len(imports)} imports; "
        f"{tally['reads']:,} reads"
    )
    for fault in (
        "reader errors",
        "foreign rows",
        "mixed builds",
        "lost",
        "failed commands",
        "left-over drafts",
    ):
        verdict(fault, tally[fault], 0)


def _file(bench: Bench, number: int) -> Path:
    path = bench.folder / f"{number}.csv"
    rows = [
        f"{n}-{c},C{c},{number},2026-03-02,2026-03-02,{number}"
        for n in range(number)
        for c in range(READERS)
    ]
    header = "order_id,client_id,carrier,promised_date,ship_date,units_picked"
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def _read(home: Workspace, client: str, stop: threading.Event, tally: Counter[str]) -> None:
    account = Account(name=client, role=Role.VIEWER, clients=(client,), password_hash="")
    while not stop.wait(random.uniform(0, PAUSE_SECONDS)):
        try:
            gateway = Gateway.open(home, account)
            rows = selection.run(gateway, "orders").project("client_id, carrier, units").fetchall()
            (total,) = selection.run(gateway, "otif").project("orders").fetchall()[0]
        except Exception as error:
            print(repr(error))
            tally["reader errors"] += 1
            continue
        tally["reads"] += 1
        tally["foreign rows"] += sum(row[0] != client for row in rows)
        marks = {total, len(rows), *(int(row[1]) for row in rows), *(row[2] for row in rows)}
        tally["mixed builds"] += len(marks) > 1
