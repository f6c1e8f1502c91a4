"""A real workspace, driven with literal files."""

import csv
import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

import openpyxl
import pytest

import cli
from commands import wording
from etl.add import add
from etl.build.refresh import refresh
from etl.intake import read_rows
from etl.intake.opening import open_for
from etl.questions import Answers
from etl.store import merge
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse import reports, selection, sql
from warehouse.catalogue.datasets import MERGED
from warehouse.gateway import Gateway
from workspace import accounts, settings
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.home import PARTITION_VARIABLE, Workspace

ROOT = Path(__file__).parent.parent
PUBLIC_DATA = ROOT.parent / "shared" / "data"
PASSWORD = "a long password"
needs_public_data = pytest.mark.skipif(
    not PUBLIC_DATA.is_dir(), reason="the folder of public data sets is absent"
)


class TestWorkspace:
    # Despite its name, it holds no tests for pytest to collect.
    __test__ = False

    def __init__(self, folder, partition_orders=None):
        self.folder = folder
        with patch.dict(
            os.environ, {PARTITION_VARIABLE: str(partition_orders)} if partition_orders else {}
        ):
            self.home = Workspace.open(folder / "home")
        self.log = Log.own(self.home)

    def file(self, content, name="export.csv"):
        path = self.folder / name
        is_text = isinstance(content, str)
        path.write_bytes((dedent(content).strip("\n") + "\n").encode() if is_text else content)
        return path

    def add(self, content, dataset=None, skip_bad_rows=False, name="export.csv", **import_config):
        path = content if isinstance(content, Path) else self.file(content, name)
        return add(
            self.log,
            path,
            ImportConfig(dataset=dataset, **import_config),
            skip_bad_rows=skip_bad_rows,
        )

    def stored(self, content, dataset=None, **options):
        """The rows that adding a file stores, without a build."""
        added = self.add(content, dataset, **options)
        record = self.log.imports()[-1]
        table = sql.connect().sql(self.log.rows(record, added.record.table))
        return as_dicts(table.order("row_no"))

    def tried(self, content, name="export.csv", **import_config):
        """A dry run."""
        path = content if isinstance(content, Path) else self.file(content, name)
        return add(self.log, path, ImportConfig(**import_config), dry_run=True)

    def read(self, content, name="export.csv", **import_config):
        """How a file is read, without the figures and comparisons that make a dry run slow."""
        path = content if isinstance(content, Path) else self.file(content, name)
        answers, config = Answers(ImportConfig(**import_config)), settings.load(self.home)
        with open_for(self.log, path, answers) as cells:
            return read_rows(
                self.log, cells, config, answers, skip_bad_rows=False, is_unattended=False
            )

    def merged(self, dataset, columns, direction="outbound"):
        """Columns of a merged table, grouped and sorted."""
        zone = settings.load(self.home).zone
        table = merge.table(
            self.log, self.log.imports(), MERGED[dataset], zone, Direction(direction)
        )
        with sql.workbench(zone) as (connection, _):
            query = f"select {columns} from ({table.query(connection)}) group by all order by all"
            return connection.execute(query).fetchall()

    def set(self, **changes):
        settings.save(self.home, changes)

    def user(self, name, role="viewer", *clients):
        return accounts.add(self.home, name, PASSWORD, accounts.Role(role), clients)

    def refresh(self, as_of=None):
        return refresh(self.home, as_of and datetime.fromisoformat(as_of))

    def gateway(self, user=None):
        return Gateway.open(self.home, user and accounts.get(self.home, user))

    def report(self, name, *by, first=None, last=None, user=None, direction=None, **where):
        days = [day and date.fromisoformat(day) for day in (first, last)]
        chosen = selection.Selection(*days, {key: [value] for key, value in where.items()})
        asked = direction and Direction(direction)
        gateway = self.gateway(user).facing(reports.get(name).direction_for(asked))
        return as_dicts(selection.run(gateway, name, chosen, by))

    def total(self, name, **options):
        (row,) = self.report(name, **options)
        return row

    def model(self, name, user=None):
        return as_dicts(self.gateway(user).model(name))

    def by_order(self, name="mart_order_outcomes"):
        return {row["order_id"]: row for row in self.model(name)}

    def checks(self):
        return {finding.check: finding.rows for finding in self.gateway().check_results}

    def command(self, *arguments):
        return [
            sys.executable,
            str(ROOT / "cli.py"),
            "--home",
            str(self.home.root),
            *map(str, arguments),
        ]

    def run(self, *arguments, given=None):
        """Runs a command in this process, which spares it Python's start and the imports."""
        argv, status = self.command(*arguments)[1:], 0
        stdin, stdout, stderr = (
            io.TextIOWrapper(io.BytesIO(content), "utf-8", write_through=True)
            for content in ((given or "").encode(), b"", b"")
        )
        with patch.multiple(sys, argv=argv, stdin=stdin, stdout=stdout, stderr=stderr):
            try:
                cli.main()
            except SystemExit as end:
                status = end.code
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(argv, status, stdout.read(), stderr.read())

    def run_apart(self, *arguments, given=None):
        """Runs a command in a process of its own, where its environment, locks or start matter."""
        return subprocess.run(
            self.command(*arguments), input=given, capture_output=True, encoding="utf-8"
        )

    def printed(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return list(csv.DictReader(io.StringIO(done.stdout)))


def as_dicts(table):
    return [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]


def pick(row, *names):
    return tuple(row[name] for name in names)


def column(rows, name):
    return {key: row[name] for key, row in rows.items()}


def at(text):
    return datetime.fromisoformat(text)


def lines(header, rows):
    return "\n".join(
        [header, *(",".join("" if cell is None else str(cell) for cell in row) for row in rows)]
    )


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets:
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def stray_cell_workbook(cell):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["order_id", "carrier"])
    book.active.append(["A", "DHL"])
    book.active[cell] = "x"
    book.save(saved)
    return saved.getvalue()


def rounded(seen):
    """Sums of floats differ in their last digits with the order in which they are added."""
    return {
        key: [
            {
                name: round(value, 6) if isinstance(value, float) else value
                for name, value in row.items()
            }
            for row in rows
        ]
        for key, rows in seen.items()
    }


@contextmanager
def refused(pattern="", kind=Refused):
    """Expects a refusal, in the words of the command line."""
    with pytest.raises(kind) as raised:
        yield
    assert re.search(pattern, wording.of(raised.value)), wording.of(raised.value)


def odd_stock(organization):
    """A place that holds what the sample's shops lack and never sells, and a shelf long empty."""
    rows = [(f"SKU-{n:03}", "new", "2026-03-19", 5) for n in range(1, 61)]
    rows += [("gone", "old", day, 0) for day in ("2025-06-01", "2026-03-19")]
    counts = [(organization, *row) for row in rows]
    sales = [(organization, "gone", "old", f"2025-05-{day:02}", 5) for day in range(1, 32)]
    return [
        lines("organization_id,variant_id,shop_id,snapshot_date,current_stock_qty", counts),
        lines("organization_id,variant_id,shop_id,sale_date,quantity", sales),
    ]
