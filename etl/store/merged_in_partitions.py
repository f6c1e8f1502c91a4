"""A merged table of orders or their rows.

A partition takes a step only for imports that touch it.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from etl.store import import_partitions, merge_columns
from etl.store.merge_rules.fields import kept_by
from etl.store.merge_steps import Steps
from etl.store.order_keys import Keys
from etl.store.records import Import
from warehouse import sql
from workspace import durable


class MergedInPartitions:
    def __init__(self, steps: Steps, keys: Keys) -> None:
        self.steps, self.keys = steps, keys
        self._partitions_of = [
            keys.placements[record.import_id].partitions for record in steps.records
        ]
        # For each partition that has any.
        self._steps_of: dict[int, list[int]] = {}
        for step, partitions in enumerate(self._partitions_of):
            for partition in partitions:
                self._steps_of.setdefault(partition, []).append(step)

    def fingerprint(self, partitions: Sequence[int] | None = None) -> str:
        last = [
            (partition, self.steps.names[self._steps_of[partition][-1] + 1])
            for partition in self._filled(partitions)
        ]
        return repr((self.steps.names[0], last, self._kept(self.steps.records)))

    def query(self, connection: sql.Connection, partitions: Sequence[int] | None = None) -> str:
        """SQL for the table or some partitions, after taking the steps that are not cached."""
        self._catch_up(connection)
        pieces: list[str] = []
        # Partitions that one import has filled by itself are read together, which is quicker to
        # plan.
        filled_by: dict[int, list[int]] = {}
        for partition in self._filled(partitions):
            if len(self._steps_of[partition]) == 1:
                filled_by.setdefault(self._steps_of[partition][0], []).append(partition)
            else:
                pieces.append(self._so_far(connection, partition))
        pieces += [self._new_rows(connection, step, own) for step, own in filled_by.items()]
        rows = " union all by name ".join(pieces) or merge_columns.no_rows(self.steps.dataset)
        return _with_kept_columns(rows, self._kept(self.steps.records))

    def files_in_use(self) -> set[Path]:
        files = {self._file(partition, step) for partition, step in self._reached.items()}
        # A partition that has taken no step yet is read from its import's rows each time.
        firsts = [
            at for partition, at in self._reached.items() if at == self._steps_of[partition][0]
        ]
        return files | set(filter(None, map(self.steps.retained_path, firsts)))

    @cached_property
    def _reached(self) -> dict[int, int]:
        """For each partition, its latest step that is cached. The first needs no cache."""
        return {
            partition: next(
                (at for at in reversed(later) if sql.is_whole_parquet(self._file(partition, at))),
                first,
            )
            for partition, (first, *later) in self._steps_of.items()
        }

    def _catch_up(self, connection: sql.Connection) -> None:
        """Takes the steps that are not cached.

        It goes import by import, so that a replay needs room for the split rows of only one.
        """
        behind = [
            at for partition, at in self._reached.items() if at < self._steps_of[partition][-1]
        ]
        for step in range(min(behind) + 1, len(self._partitions_of)) if behind else []:
            for partition in self._partitions_of[step]:
                if self._reached[partition] < step:
                    self._take(connection, partition, step)
            for partition in self._partitions_of[step]:
                if self._steps_of[partition][0] != step:
                    durable.delete(
                        self._import_partition(partition, step),
                        self.keys.log.workspace.folder("tmp"),
                    )

    def _take(self, connection: sql.Connection, partition: int, step: int) -> None:
        workspace, before = self.keys.log.workspace, self._file(partition, self._reached[partition])
        old = _with_kept_columns(
            self._so_far(connection, partition), self._kept(self.steps.records[:step])
        )
        result = self.steps.result(step, old, self._new_rows(connection, step, [partition]))
        sql.publish_parquet(connection, result, self._file(partition, step), workspace)
        self._reached[partition] = step
        durable.delete(before, workspace.folder("tmp"))

    def _so_far(self, connection: sql.Connection, partition: int) -> str:
        step = self._reached[partition]
        if step == self._steps_of[partition][0]:
            return self._new_rows(connection, step, [partition])
        return sql.read_parquet(self._file(partition, step))

    def _new_rows(self, connection: sql.Connection, step: int, partitions: Sequence[int]) -> str:
        record, table = self.steps.records[step], self.steps.dataset.name
        return self.steps.new_rows(
            step, import_partitions.rows(connection, self.keys, record, table, partitions)
        )

    def _file(self, partition: int, step: int) -> Path:
        """What holds the partition after this step."""
        is_first = step == self._steps_of[partition][0]
        return (
            self._import_partition(partition, step)
            if is_first
            else self.steps.path(step, f"-{partition}.parquet")
        )

    def _import_partition(self, partition: int, step: int) -> Path:
        return import_partitions.folder(
            self.keys, self.steps.records[step], self.steps.dataset.name, partition
        )

    def _filled(self, partitions: Sequence[int] | None) -> list[int]:
        wanted = self._steps_of if partitions is None else partitions
        return [partition for partition in wanted if partition in self._steps_of]

    def _kept(self, imports: list[Import]) -> list[str]:
        return sorted(kept_by(imports, self.steps.dataset.name))


def _with_kept_columns(rows: str, names: list[str]) -> str:
    """Gives rows every kept column, even one whose import never touched their partition."""
    empty = sql.listed(f"null::varchar as {name}" for name in names)
    return f"from ({rows}) union all by name (select {empty} limit 0)" if empty else rows
