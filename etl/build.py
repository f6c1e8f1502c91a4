"""Runs the models and checks whose SQL or inputs have changed, and reuses the rest."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from etl import outlines
from etl.import_warnings import ImportWarnings
from etl.log import Log
from etl.merge import Merged
from warehouse import builds, sql, sql_files
from warehouse.builds import Build, Finding
from warehouse.datasets import DATASETS
from warehouse.sql_files import Check, SqlFile
from workspace import durable
from workspace.settings import Settings

Progress = Callable[[str, float], object]
# A result this small is identified by its content, so that one that came out the same as before
# (Now, or one group of settings) does not make everything after it run again.
SMALL_FILE_BYTES = 500_000
EXAMPLES = 5


@dataclass(frozen=True)
class Table:
    fingerprint: str
    query: Callable[[], str]
    reads: tuple[str, ...] = ()


def made_from(log: Log, config: Settings) -> str:
    imports = [(record.import_id, record.added_at.isoformat()) for record in log.imports()]
    return _digest(imports, config.model_dump_json())


def run(log: Log, config: Settings, as_of: datetime | None, progress: Progress) -> Build:
    """Makes a build without publishing it. The caller holds the data lock."""
    with sql.workbench(config.zone) as (connection, _), log.home.scratch() as scratch:
        connection.execute("set preserve_insertion_order = false")
        builder = _Builder(connection, builds.folder(log.home), scratch, config.zone)
        builder.tables |= _inputs(connection, log, config, as_of)
        warnings = ImportWarnings(connection, log, config.zone)
        builder.tables["skipped_imports"] = _skipped_imports(warnings)
        models, checks = sql_files.models(), sql_files.checks()
        graph = {
            name: [read for read in model.reads if read in models] for name, model in models.items()
        }
        steps = len(models) + len(checks)
        for step, name in enumerate(TopologicalSorter(graph).static_order()):
            progress(f"Building {name.removeprefix('int_').replace('_', ' ')}", step / steps)
            builder.model(models[name])
        findings = []
        for step, check in enumerate(checks.values(), start=len(models)):
            progress("Running the checks", step / steps)
            findings += builder.check(check)
        return Build(
            version=sql_files.version(),
            built_at=datetime.now(UTC),
            zone=config.zone,
            on_time_basis=config.on_time_basis,
            now=builder.row("int_now", "now_local")[0],
            is_as_of=as_of is not None,
            is_sample=log == Log.sample(log.home),
            made_from=made_from(log, config),
            files=builder.files,
            findings=findings + warnings.notes(),
        )


def _inputs(
    connection: sql.Connection, log: Log, config: Settings, as_of: datetime | None
) -> dict[str, Table]:
    """What models read that no model makes. A dataset without imports is an empty table."""
    imports, today = log.imports(), datetime.now(ZoneInfo(config.zone)).date()
    queries = {
        "settings": f"select {sql.literal(config.model_dump_json())}::json as document",
        "today": f"select date {sql.literal(today)} as today",
        "clock": f"select {sql.literal(as_of) if as_of else 'null'}::timestamptz as as_of",
    }
    tables = {name: _fixed(query) for name, query in queries.items()}
    for name, dataset in DATASETS.items():
        merged = Merged.of(log, imports, dataset, config.zone)
        tables[f"src_{name}"] = Table(merged.fingerprint, partial(merged.query, connection))
    of_orders = [record for record in imports if record.dataset in outlines.ORDER_DATASETS]
    described = outlines.described(log, of_orders)
    fingerprint = _digest(outlines.VERSION, described, [each.identity for each in of_orders])

    def files() -> str:
        outlined = outlines.stored(connection, log, of_orders, config.zone)
        return f"from ({described}) inner join ({outlined}) using (import_id)"

    tables["src_files"] = Table(fingerprint, files)
    tables["src_listed_items"] = Table(fingerprint, partial(outlines.listed_items, log, of_orders))
    return tables


def _skipped_imports(warnings: ImportWarnings) -> Table:
    rows = [
        f"({sql.literal(record.file)}, {record.rows + record.skipped_rows}, {missing})"
        for record, missing in warnings.skipped()
    ]
    values = sql.listed(["('', 0, 0)", *rows])
    return _fixed(f"from (values {values}) as imports (file, all_rows, missing_rows)")


def _fixed(query: str) -> Table:
    return Table(query, lambda: query)


class _Builder:
    def __init__(self, connection: sql.Connection, folder: Path, scratch: Path, zone: str) -> None:
        self._connection, self._folder, self._scratch, self._zone = (
            connection,
            folder,
            scratch,
            zone,
        )
        self._views: set[str] = set()
        self.tables: dict[str, Table] = {}
        self.files: dict[str, str] = {}

    def model(self, model: SqlFile) -> None:
        reads = tuple(name for name in model.reads if name in self.tables)
        key = _digest(
            sql.MACROS, self._zone, model.text, [self.tables[name].fingerprint for name in reads]
        )
        if model.is_view:
            self.tables[model.name] = Table(key, lambda: model.text, reads)
            return
        path = self._folder / f"{model.name}-{key}.parquet"
        if not sql.is_whole_parquet(path):
            self._expose(reads)
            draft = self._scratch / path.name
            sql.write_parquet(self._connection, model.text, draft)
            durable.publish(draft, path)
        if path.stat().st_size < SMALL_FILE_BYTES:
            key = _digest(path.read_bytes())
        self.tables[model.name] = Table(key, partial(sql.read_parquet, path))
        self.files[model.name] = path.name

    def check(self, check: Check) -> list[Finding]:
        name = f"check_{check.name}"
        counted = f"""
            select coalesce(sum(found), 0)::bigint as found, min(example, {EXAMPLES}) as examples
            from (select example, count(*) as found from ({check.text}\n) group by example)"""
        self.model(SqlFile(name, counted))
        rows, examples = self.row(name, "found, examples")
        severity, message = check.heading
        message += f". For example: {', '.join(examples)}." if examples else "."
        return [Finding(check=check.name, severity=severity, rows=rows, message=message)] * (
            rows > 0
        )

    def row(self, name: str, columns: str) -> tuple[Any, ...]:
        self._expose((name,))
        return sql.row(self._connection, f"select {columns} from {name}")

    def _expose(self, names: tuple[str, ...]) -> None:
        for name in names:
            if name not in self._views:
                self._expose(self.tables[name].reads)
                self._connection.execute(f"create view {name} as {self.tables[name].query()}")
                self._views.add(name)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
