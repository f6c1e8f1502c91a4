"""The base size's orders from PostgreSQL, against the same rows as a CSV file."""

import os

from sqlalchemy import NullPool, create_engine

from benchmarks.bench import Bench, add, orderlens, verdict
from etl.store.log import Log
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.home import Workspace

VARIABLE = "ORDERLENS_TEST_POSTGRESQL"


def run(bench: Bench) -> None:
    if VARIABLE not in os.environ:
        print("Skipped: there is no PostgreSQL server. Run it through .ci/databases.")
        return
    query = bench.folder / "query.sql"
    _load(bench, os.environ[VARIABLE])
    query.write_text("select * from benchmark_orders")
    home = bench.folder / "pulled"
    as_file = add(bench.folder / "as-file", bench.files[:1])
    options = ["--url", os.environ[VARIABLE], "--query-file", query]
    pulled = orderlens(home, "source", "add", "wms", *options)
    print(f"as a file {as_file}; pulled {pulled}")
    verdict("times the file's time", pulled.seconds / as_file.seconds, 3)
    verdict("peak memory, GiB", pulled.peak_gib, 1)
    orderlens(home, "refresh")
    print(f"a refresh whose pull has nothing new: {orderlens(home, 'refresh')}")
    verdict("imports after two more pulls", len(Log.own(Workspace.open(home)).imports()), 1)


def _load(bench: Bench, url: str) -> None:
    with (
        bench.files[0].open("rb") as file,
        create_engine(url, poolclass=NullPool).begin() as connection,
    ):
        header = file.readline().decode().strip().split(",")
        columns = ", ".join(f"{name} {_type_of(name)}" for name in header)
        connection.exec_driver_sql("drop table if exists benchmark_orders")
        connection.exec_driver_sql(f"create table benchmark_orders ({columns})")
        with connection.connection.cursor().copy("copy benchmark_orders from stdin csv") as copy:
            while block := file.read(1 << 20):
                copy.write(block)


def _type_of(name: str) -> str:
    # The sample also has a column that is no field.
    kind = FIELDS[name].kind if name in FIELDS else Kind.TEXT
    if kind.is_time:
        return "date" if name.startswith("promised") else "timestamp"
    return "text" if kind is Kind.TEXT else "numeric"
