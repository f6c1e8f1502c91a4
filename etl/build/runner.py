"""Runs the models and checks whose SQL or inputs have changed, and reuses the rest."""

import hashlib
import os
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb

from etl import sample
from etl.build import cluster, inputs, tasks
from etl.build.import_warnings import ImportWarnings
from etl.build.inputs import Inputs, Table
from etl.build.tasks import Task, Workers
from etl.progress import Progress, unseen
from etl.store import kept_columns, marked_orders
from etl.store.log import Log
from warehouse import builds, sql, sql_files
from warehouse.builds import Build, CheckResult
from warehouse.sql_files import EXAMPLES, Check, Model
from workspace import durable
from workspace.fingerprints import fingerprint_of
from workspace.home import Home
from workspace.settings import Settings

# A result this small is identified by its content, so that one that came out the same as before
# (Now, or one group of settings) does not make everything after it run again.
SMALL_FILE_BYTES = 200_000
# The tables that a model sees: those of its part, or the whole ones.
Scope = MutableMapping[str, Table]


def made_from(log: Log, config: Settings) -> str:
    imports = [record.identity for record in log.imports()]
    return fingerprint_of(imports, config.for_models, marked_orders.fingerprint(log))


def run(log: Log, config: Settings, as_of: datetime | None, progress: Progress) -> Build:
    """Makes a build without publishing it. The caller holds the data lock."""
    is_sample = log == Log.sample(log.home)
    in_force = sample.with_its_settings(config) if is_sample else config
    with sql.workbench(config.zone) as (connection, _):
        connection.execute("set session preserve_insertion_order = false")
        warnings = ImportWarnings(connection, log, config.zone)
        given = inputs.tables(connection, log, in_force, as_of)
        given.whole |= inputs.skipped_imports(warnings)
        with Runner.started(log.home, config.zone, given) as runner:
            runner.run_models(progress)
            progress("Running the checks", 1)
            results = runner.run_checks()
        return Build(
            version=sql_files.version(),
            built_at=datetime.now(UTC),
            zone=config.zone,
            working_time=config.working_time,
            now=runner.row("from mart_now")[0],
            is_as_of=as_of is not None,
            is_sample=is_sample,
            made_from=made_from(log, config),
            files=runner.files,
            part_days=[runner.row("from int_part_days", part)[0] for part in runner.parts],
            kept=kept_columns.of(log.imports(), config),
            check_results=results + warnings.notes(),
        )


class Runner:
    def __init__(
        self, home: Home, zone: str, given: Inputs, workers: Workers, drafts: Path
    ) -> None:
        self._zone, self._workers, self._drafts = zone, workers, drafts
        self._folder = builds.folder(home)
        # What any model's result may depend on, besides its own SQL and inputs.
        # Some keys are hashes, which another DuckDB may work out in another way.
        self._common = fingerprint_of(sql.MACROS, zone, duckdb.__version__)
        self.whole: Scope = dict(given.whole)
        self.parts: list[Scope] = [ChainMap(dict(own), self.whole) for own in given.parts]
        # For each stored model, its file or that of each part.
        self.files: dict[str, list[str]] = {}

    @classmethod
    @contextmanager
    def started(cls, home: Home, zone: str, given: Inputs) -> Iterator["Runner"]:
        address = os.environ.get(cluster.VARIABLE, "").strip()
        start = partial(cluster.workers, address) if address else tasks.threads
        with home.scratch() as drafts, start(zone, drafts) as workers:
            yield cls(home, zone, given, workers, drafts)

    def run_models(self, progress: Progress = unseen) -> None:
        models = sql_files.models()
        graph = TopologicalSorter(
            {name: models.keys() & each.reads for name, each in models.items()}
        )
        graph.prepare()
        done = 0
        while ready := [models[name] for name in graph.get_ready()]:
            progress(f"Building {ready[0].layer}", done / len(models))
            self._run(ready)
            graph.done(*(model.name for model in ready))
            done += len(ready)

    def run_checks(self) -> list[CheckResult]:
        checks = sql_files.checks().values()
        self._run([check.model for check in checks])
        summed = sql.listed(
            f"""(select (sum(found), list_sort(list_distinct(flatten(list(examples))))[:{EXAMPLES}])
            from check_{check.name})"""
            for check in checks
        )
        found = zip(checks, self.row(f"select {summed}"), strict=True)
        return [_result(check, rows, examples) for check, (rows, examples) in found if rows]

    def row(self, query: str, scope: Scope | None = None) -> tuple[Any, ...]:
        views = views_for(sql_files.tables_in(query), scope or self.whole)
        with sql.connect(self._zone) as connection:
            statements = [sql.temp_view(name, rows) for name, rows in views.items()]
            return sql.row(connection, " ".join([*statements, query]))

    def _run(self, models: list[Model]) -> None:
        """None of them reads another. The workers do the parts, and this process the rest."""
        stored = [model for model in models if not model.is_view]
        for model in stored:
            self.files[model.name] = [
                f"{model.name}-{self._fingerprint(model, scope)}.parquet"
                for scope in self._scopes_of(model)
            ]
        of_parts = self._tasks(model for model in stored if model.is_in_parts)
        drafts = self._workers(of_parts)
        for task in self._tasks(model for model in stored if not model.is_in_parts):
            durable.publish(tasks.write(task, self._zone, self._drafts), self._folder / task.name)
        for task, draft in zip(of_parts, drafts, strict=True):
            durable.publish(draft, self._folder / task.name)
        for model in models:
            if model.is_view:
                self._note_view(model)
            else:
                self._note_files(model)

    def _scopes_of(self, model: Model) -> list[Scope]:
        return self.parts if model.is_in_parts else [self.whole]

    def _fingerprint(self, model: Model, scope: Scope) -> str:
        read = [scope[name].fingerprint for name in model.reads]
        return fingerprint_of(self._common, model.text, read)

    def _tasks(self, models: Iterable[Model]) -> list[Task]:
        """For the files that are not there yet. Parts with the same inputs share one."""
        found = {
            name: Task.of(name, views_for(model.reads, scope), model.text)
            for model in models
            for name, scope in zip(self.files[model.name], self._scopes_of(model), strict=True)
            if not sql.is_whole_parquet(self._folder / name)
        }
        return list(found.values())

    def _note_view(self, model: Model) -> None:
        for scope in [self.whole, *self.parts]:
            scope[model.name] = Table(
                self._fingerprint(model, scope), lambda: model.text, model.reads
            )

    def _note_files(self, model: Model) -> None:
        paths = [self._folder / name for name in self.files[model.name]]
        each_file = [
            Table(_file_fingerprint(path), partial(sql.read_parquet, path)) for path in paths
        ]
        together = fingerprint_of([table.fingerprint for table in each_file])
        self.whole[model.name] = Table(together, partial(sql.read_parquet, *paths))
        if model.is_in_parts:
            for scope, table in zip(self.parts, each_file, strict=True):
                scope[model.name] = table


def _result(check: Check, rows: int, examples: list[str] | None) -> CheckResult:
    message = f"{check.message}."
    if examples:
        message += f" For example: {', '.join(examples)}."
    return CheckResult(check=check.name, severity=check.severity, rows=rows, message=message)


def views_for(names: Iterable[str], scope: Mapping[str, Table]) -> dict[str, str]:
    """The SQL of these tables and of all that they read."""
    found: dict[str, str] = {}
    for name in names:
        found |= views_for(scope[name].reads, scope) | {name: scope[name].query()}
    return found


def _file_fingerprint(path: Path) -> str:
    if path.stat().st_size < SMALL_FILE_BYTES:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return path.name
