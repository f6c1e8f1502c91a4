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
from etl.build import cluster, empty_tables, inputs, steps
from etl.build.import_warnings import ImportWarnings
from etl.build.inputs import Inputs, Table
from etl.build.steps import Step
from etl.build.tasks import Task, Workers
from etl.progress import Progress, unseen
from etl.store import kept_columns, marked_orders
from etl.store.log import Log
from warehouse import builds, sql, sql_files
from warehouse.builds import Build, CheckResult
from warehouse.sql_files import EXAMPLES, Check, Model
from workspace import durable
from workspace.fingerprints import fingerprint_of
from workspace.home import Workspace
from workspace.settings import Settings

# A result this small is identified by its content, so that one that came out the same as before
# (Now, or one group of settings) does not make everything after it run again.
SMALL_FILE_BYTES = 200_000
# The tables that a model sees: those of its partition, or the whole ones.
Scope = MutableMapping[str, Table]


def made_from(log: Log, config: Settings) -> str:
    return fingerprint_of(log.fingerprint(), config.for_models, marked_orders.fingerprint(log))


def run(log: Log, config: Settings, as_of: datetime | None, progress: Progress) -> Build:
    """Makes a build without publishing it. The caller holds the data lock."""
    is_sample = log == Log.sample(log.workspace)
    in_force = sample.with_its_settings(config) if is_sample else config
    with sql.workbench(config.zone) as (connection, _):
        connection.execute("set session preserve_insertion_order = false")
        warnings = ImportWarnings(connection, log, config.zone)
        given = inputs.tables(connection, log, in_force, as_of)
        given.whole |= inputs.skipped_imports(warnings)
        with Runner.started(log.workspace, config.zone, given) as runner:
            checks = sql_files.checks().values()
            runner.run([*sql_files.models().values(), *(each.model for each in checks)], progress)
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
            skipped=runner.skipped,
            columns_key=runner.columns_key,
            partition_days=[
                runner.row("from int_partition_days", partition)[0]
                for partition in runner.partitions
            ],
            kept=kept_columns.of(log.imports(), config),
            check_results=_check_results(runner, checks) + warnings.check_results(),
        )


def _check_results(runner: "Runner", checks: Iterable[Check]) -> list[CheckResult]:
    ran = [check for check in checks if check.model.name in runner.files]
    summed = sql.listed(
        f"""(select (sum(found), list_sort(list_distinct(flatten(list(examples))))[:{EXAMPLES}])
        from {check.model.name})"""
        for check in ran
    )
    found = zip(ran, runner.row(f"select {summed}"), strict=True)
    return [_result(check, rows, examples) for check, (rows, examples) in found if rows]


class Runner:
    def __init__(self, workspace: Workspace, zone: str, given: Inputs, workers: Workers) -> None:
        self._zone, self._workers, self._folder = zone, workers, builds.folder(workspace)
        # What any model's result may depend on, besides its own SQL and inputs.
        # Some keys are hashes, which another DuckDB may work out in another way.
        self._common = fingerprint_of(sql.MACROS, zone, duckdb.__version__)
        self._has_rows = dict(given.has_rows)
        # For each file that is being written, its steps. Partitions with the same inputs share a
        # file.
        self._waiting: dict[str, list[Step]] = {}
        self._paths: dict[Step, Path] = {}
        self.whole: Scope = dict(given.whole)
        self.partitions: list[Scope] = [ChainMap(dict(own), self.whole) for own in given.partitions]
        # These three are as in a Build.
        self.files: dict[str, list[str]] = {}
        self.skipped: dict[str, str] = {}
        self.columns_key = fingerprint_of(
            sql_files.version(), duckdb.__version__, given.custom_columns
        )
        self._empty_tables = empty_tables.known(self.columns_key)
        if (last := builds.current(workspace)) and last.columns_key == self.columns_key:
            self._empty_tables.update(last.skipped)

    @classmethod
    @contextmanager
    def started(cls, workspace: Workspace, zone: str, given: Inputs) -> Iterator["Runner"]:
        address = os.environ.get(cluster.VARIABLE, "").strip()
        start = partial(cluster.workers, address) if address else Workers
        with workspace.scratch() as drafts, start(zone, drafts) as workers:
            yield cls(workspace, zone, given, workers)

    def run(self, wanted: Iterable[Model], progress: Progress = unseen) -> None:
        """Takes each step as soon as those that it waits for are done."""
        models = {model.name: model for model in wanted}
        graph = steps.graph(models, len(self.partitions))
        order, begun = TopologicalSorter(graph), 0
        order.prepare()
        while order.is_active():
            while ready := order.get_ready():
                begun += len(ready)
                order.done(*(step for step in ready if self._take(models[step.model], step)))
            if self._waiting:
                progress("Building the figures", (begun - len(self._waiting)) / len(graph))
                order.done(*self._publish_next())
        # The order in which tasks end is a matter of chance, and must not show in the build.
        self.files = dict(sorted(self.files.items()))

    def row(self, query: str, scope: Scope | None = None) -> tuple[Any, ...]:
        views = views_for(sql_files.tables_in(query), scope or self.whole)
        with sql.connect(self._zone) as connection:
            return sql.row(connection, f"{sql.temp_views(views)} {query}")

    def _take(self, model: Model, step: Step) -> bool:
        """Takes a step, and returns whether it is done. If not, it waits for a task."""
        scope = self._scope(step)
        if model.is_view:
            fingerprint = self._fingerprint(model, scope)
            scope[model.name] = Table(fingerprint, lambda: model.text, model.reads)
        elif model.needs and not any(map(self._holds_rows, model.needs)):
            self._skip(model, scope)
        elif model.is_in_partitions and step.partition is None:
            self._unite_partitions(model.name)
        else:
            return self._reuse_or_start(model, step)
        return True

    def _holds_rows(self, name: str) -> bool:
        if name not in self._has_rows:
            self._has_rows[name] = self.row(f"select exists (from {name})")[0]
        return self._has_rows[name]

    def _skip(self, model: Model, scope: Scope) -> None:
        # Nothing reads a check that did not run.
        if model.layer == "checks":
            return
        if model.name not in self._empty_tables:
            views = views_for(model.reads, scope)
            self._empty_tables[model.name] = empty_tables.describe(model.text, views)
        empty = self.skipped[model.name] = self._empty_tables[model.name]
        scope[model.name] = Table(empty, lambda: empty)

    def _unite_partitions(self, name: str) -> None:
        paths = [self._paths[Step(name, partition)] for partition in range(len(self.partitions))]
        together = fingerprint_of([scope[name].fingerprint for scope in self.partitions])
        self.whole[name] = Table(together, partial(sql.read_parquet, *paths))
        self.files[name] = [path.name for path in paths]

    def _reuse_or_start(self, model: Model, step: Step) -> bool:
        scope = self._scope(step)
        file = f"{model.name}-{self._fingerprint(model, scope)}.parquet"
        if sql.is_whole_parquet(self._folder / file):
            self._note_file(step, file)
            return True
        if file not in self._waiting:
            views = views_for(model.reads, scope)
            self._workers.start(Task.of(file, views, model.text, model.is_in_partitions))
        self._waiting.setdefault(file, []).append(step)
        return False

    def _publish_next(self) -> list[Step]:
        """Waits for a task, and gives the steps that it completes."""
        task, draft = self._workers.next_draft()
        durable.publish(draft, self._folder / task.name)
        for step in self._waiting[task.name]:
            self._note_file(step, task.name)
        return self._waiting.pop(task.name)

    def _note_file(self, step: Step, file: str) -> None:
        path = self._paths[step] = self._folder / file
        self._scope(step)[step.model] = Table(
            _file_fingerprint(path), partial(sql.read_parquet, path)
        )
        if step.partition is None:
            self.files[step.model] = [file]

    def _scope(self, step: Step) -> Scope:
        return self.whole if step.partition is None else self.partitions[step.partition]

    def _fingerprint(self, model: Model, scope: Scope) -> str:
        read = [scope[name].fingerprint for name in model.reads]
        return fingerprint_of(self._common, model.text, read)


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
