"""Runs the models and checks whose SQL or inputs have changed, and reuses the rest."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from etl import sample
from etl.build import inputs
from etl.build.import_warnings import ImportWarnings
from etl.build.inputs import Table, fingerprint_of
from etl.progress import Progress, unseen
from etl.store import kept_columns, marked_orders
from etl.store.log import Log
from warehouse import builds, sql, sql_files
from warehouse.builds import Build, CheckResult
from warehouse.sql_files import Check, Model
from workspace.home import Home
from workspace.settings import Settings

# A result this small is identified by its content, so that one that came out the same as before
# (Now, or one group of settings) does not make everything after it run again.
SMALL_FILE_BYTES = 500_000
EXAMPLES = 5


def made_from(log: Log, config: Settings) -> str:
    imports = [record.identity for record in log.imports()]
    return fingerprint_of(imports, config.for_models, marked_orders.fingerprint(log))


def run(log: Log, config: Settings, as_of: datetime | None, progress: Progress) -> Build:
    """Makes a build without publishing it. The caller holds the data lock."""
    is_sample = log == Log.sample(log.home)
    in_force = sample.with_its_settings(config) if is_sample else config
    with sql.workbench(config.zone) as (connection, _):
        connection.execute("set preserve_insertion_order = false")
        warnings = ImportWarnings(connection, log, config.zone)
        tables = inputs.tables(connection, log, in_force, as_of) | inputs.skipped_imports(warnings)
        runner = Runner(connection, log.home, config.zone, tables)
        runner.run_models(progress)
        progress("Running the checks", 1)
        results = [found for check in sql_files.checks().values() if (found := runner.check(check))]
        return Build(
            version=sql_files.version(),
            built_at=datetime.now(UTC),
            zone=config.zone,
            working_time=config.working_time,
            now=runner.row("mart_now")[0],
            is_as_of=as_of is not None,
            is_sample=is_sample,
            made_from=made_from(log, config),
            files=runner.files,
            kept=kept_columns.of(log.imports(), config),
            check_results=results + warnings.notes(),
        )


class Runner:
    def __init__(
        self, connection: sql.Connection, home: Home, zone: str, tables: dict[str, Table]
    ) -> None:
        self._connection, self._home, self._tables = connection, home, tables
        self._folder = builds.folder(home)
        # What any model's result may depend on, besides its own SQL and inputs.
        self._common = fingerprint_of(sql.MACROS, zone)
        self._exposed: set[str] = set()
        # By fingerprint. All the checks that find nothing have the same one.
        self._rows: dict[str, tuple[Any, ...]] = {}
        # The file of each stored model.
        self.files: dict[str, str] = {}

    def run_models(self, progress: Progress = unseen) -> None:
        models = sql_files.models()
        graph = {name: models.keys() & model.reads for name, model in models.items()}
        for step, name in enumerate(TopologicalSorter(graph).static_order()):
            progress(f"Building {models[name].layer}", step / len(models))
            self._run(models[name])

    def check(self, check: Check) -> CheckResult | None:
        name = f"check_{check.name}"
        counted = f"""
            select coalesce(sum(found), 0)::bigint as found, min(example, {EXAMPLES}) as examples
            from (select example, count(*) as found from ({check.text}\n) group by example)"""
        self._run(Model(name, "checks", counted))
        rows, examples = self.row(name)
        if not rows:
            return None
        message = f"{check.message}."
        if examples:
            message += f" For example: {', '.join(examples)}."
        return CheckResult(check=check.name, severity=check.severity, rows=rows, message=message)

    def row(self, name: str) -> tuple[Any, ...]:
        table = self._tables[name]
        if table.fingerprint not in self._rows:
            self.expose(table.reads)
            self._rows[table.fingerprint] = sql.row(self._connection, table.query())
        return self._rows[table.fingerprint]

    def expose(self, names: Iterable[str]) -> None:
        """Makes each a view of the connection. That waits until something has to read it."""
        for name in names:
            if name not in self._exposed:
                self.expose(self._tables[name].reads)
                sql.create_view(self._connection, name, self._tables[name].query())
                self._exposed.add(name)

    def _run(self, model: Model) -> None:
        read = [self._tables[name].fingerprint for name in model.reads]
        fingerprint = fingerprint_of(self._common, model.text, read)
        if model.is_view:
            self._tables[model.name] = Table(fingerprint, lambda: model.text, model.reads)
            return
        path = self._folder / f"{model.name}-{fingerprint}.parquet"
        if not sql.is_whole_parquet(path):
            self._write(model, path)
        if path.stat().st_size < SMALL_FILE_BYTES:
            fingerprint = fingerprint_of(path.read_bytes())
        self._tables[model.name] = Table(fingerprint, partial(sql.read_parquet, path))
        self.files[model.name] = path.name

    def _write(self, model: Model, path: Path) -> None:
        self.expose(model.reads)
        sql.publish_parquet(self._connection, model.text, path, self._home)
