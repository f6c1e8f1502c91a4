"""Runs the models and checks whose SQL or inputs have changed, and reuses the rest."""

import hashlib
import os
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb

from etl.build import cluster, empty_tables, steps
from etl.build.inputs import Inputs, Table
from etl.build.steps import Step
from etl.build.tasks import Task, Workers
from etl.progress import Progress, unseen
from warehouse import builds, sql, sql_files
from warehouse.sql_files import Model
from workspace import durable
from workspace.fingerprints import fingerprint_of
from workspace.home import Workspace

# A result this small is identified by its content, so that one that came out the same as before
# (Now, or one group of settings) does not make everything after it run again.
SMALL_FILE_BYTES = 200_000
# The tables that a model sees: those of its partition, or the whole ones.
Scope = MutableMapping[str, Table]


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
        # The models that are skipped, and the SQL for those whose columns are known.
        self._empty: dict[str, Table] = {}
        self._described_as = empty_tables.known(self.columns_key)
        self._describer = empty_tables.Describer()
        published = builds.current(workspace)
        for last in published.directions if published else []:
            if last.columns_key == self.columns_key:
                self._described_as.update(last.skipped)

    @classmethod
    @contextmanager
    def started(cls, workspace: Workspace, zone: str, given: Inputs) -> Iterator["Runner"]:
        address = os.environ.get(cluster.VARIABLE, "").strip()
        start = partial(cluster.workers, address) if address else Workers
        with workspace.scratch() as drafts, start(zone, drafts) as workers:
            yield cls(workspace, zone, given, workers)

    def take_over(self, model: str, file: str) -> None:
        """Uses the file that another build has made of a global model."""
        self._note_file(Step(model, None), file)

    def run(self, wanted: Iterable[Model], progress: Progress = unseen) -> None:
        """Takes each step as soon as those that it waits for are done."""
        models = {model.name: model for model in wanted}
        if len(self.partitions) > 1:
            checksums = filter(None, [model.checksum for model in models.values()])
            models |= {each.name: each for each in checksums}
        graph = steps.graph(models, len(self.partitions))
        order, begun = TopologicalSorter(graph), 0
        order.prepare()
        while order.is_active():
            while ready := order.get_ready():
                begun += len(ready)
                order.done(*(step for step in ready if self._take(models[step.model], step)))
            if self._waiting:
                progress("Building the figures", (begun - len(self._waiting)) / len(graph))
                self._describe_meanwhile()
                order.done(*self._publish_next())
        # The order in which tasks end is a matter of chance, and must not show in the build.
        self.skipped = {name: self._empty[name].query() for name in sorted(self._empty)}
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
        empty = Table(self.columns_key, partial(self._described, model, scope))
        scope[model.name] = self._empty.setdefault(model.name, empty)

    def _described(self, model: Model, scope: Scope) -> str:
        if model.name not in self._described_as:
            views = views_for(model.reads, scope)
            self._described_as[model.name] = self._describer.empty_table(model.text, views)
        return self._described_as[model.name]

    def _describe_meanwhile(self) -> None:
        """Works out the columns of skipped models for as long as no task has ended."""
        for table in self._empty.values():
            if self._workers.has_draft:
                return
            table.query()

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
        read = [scope[steps.stands_for(name, model, scope)].fingerprint for name in model.reads]
        return fingerprint_of(self._common, model.text, read)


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
