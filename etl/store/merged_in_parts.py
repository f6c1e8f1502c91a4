"""A merged table of orders or their rows. A part takes a step only for imports that touch it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from etl.store import merge_columns, slices
from etl.store.merge_rules.fields import kept_by
from etl.store.merge_steps import Steps
from etl.store.order_keys import Keys
from etl.store.records import Import
from warehouse import sql
from workspace import durable


class MergedInParts:
    def __init__(self, steps: Steps, keys: Keys) -> None:
        self.steps, self.keys = steps, keys
        self._parts_of = [keys.placings[record.import_id].parts for record in steps.records]
        # For each part that has any.
        self._steps_of: dict[int, list[int]] = {}
        for step, parts in enumerate(self._parts_of):
            for part in parts:
                self._steps_of.setdefault(part, []).append(step)

    def fingerprint(self, parts: Sequence[int] | None = None) -> str:
        last = [
            (part, self.steps.names[self._steps_of[part][-1] + 1]) for part in self._filled(parts)
        ]
        return repr((self.steps.names[0], last, sorted(kept_by(self.steps.records))))

    def query(self, connection: sql.Connection, parts: Sequence[int] | None = None) -> str:
        """SQL for the table or some of its parts, after taking the steps that are not cached."""
        self._catch_up(connection)
        pieces: list[str] = []
        # Parts that one import has filled by itself are read together, which is quicker to plan.
        filled_by: dict[int, list[int]] = {}
        for part in self._filled(parts):
            if len(self._steps_of[part]) == 1:
                filled_by.setdefault(self._steps_of[part][0], []).append(part)
            else:
                pieces.append(self._so_far(connection, part))
        pieces += [self._new_rows(connection, step, own) for step, own in filled_by.items()]
        rows = " union all by name ".join(pieces) or merge_columns.no_rows(self.steps.dataset)
        return _with_kept_columns(rows, self.steps.records)

    def files_in_use(self) -> set[Path]:
        files = {self._file(part, step) for part, step in self._reached.items()}
        # A part that has taken no step yet is read from its import's rows each time.
        firsts = [at for part, at in self._reached.items() if at == self._steps_of[part][0]]
        return files | set(filter(None, map(self.steps.held_path, firsts)))

    @cached_property
    def _reached(self) -> dict[int, int]:
        """For each part, its latest step that is cached. The first needs no cache."""
        return {
            part: next(
                (at for at in reversed(later) if sql.is_whole_parquet(self._file(part, at))), first
            )
            for part, (first, *later) in self._steps_of.items()
        }

    def _catch_up(self, connection: sql.Connection) -> None:
        """Takes the steps that are not cached.

        It goes import by import, so that a replay needs room for the split rows of only one.
        """
        behind = [at for part, at in self._reached.items() if at < self._steps_of[part][-1]]
        for step in range(min(behind) + 1, len(self._parts_of)) if behind else []:
            for part in self._parts_of[step]:
                if self._reached[part] < step:
                    self._take(connection, part, step)
            for part in self._parts_of[step]:
                if self._steps_of[part][0] != step:
                    durable.delete(self._slice(part, step), self.keys.log.home.folder("tmp"))

    def _take(self, connection: sql.Connection, part: int, step: int) -> None:
        home, before = self.keys.log.home, self._file(part, self._reached[part])
        old = _with_kept_columns(self._so_far(connection, part), self.steps.records[:step])
        result = self.steps.result(step, old, self._new_rows(connection, step, [part]))
        sql.publish_parquet(connection, result, self._file(part, step), home)
        self._reached[part] = step
        durable.delete(before, home.folder("tmp"))

    def _so_far(self, connection: sql.Connection, part: int) -> str:
        step = self._reached[part]
        if step == self._steps_of[part][0]:
            return self._new_rows(connection, step, [part])
        return sql.read_parquet(self._file(part, step))

    def _new_rows(self, connection: sql.Connection, step: int, parts: Sequence[int]) -> str:
        record, table = self.steps.records[step], self.steps.dataset.name
        return self.steps.new_rows(step, slices.rows(connection, self.keys, record, table, parts))

    def _file(self, part: int, step: int) -> Path:
        """What holds the part after this step."""
        is_first = step == self._steps_of[part][0]
        return self._slice(part, step) if is_first else self.steps.path(step, f"-{part}.parquet")

    def _slice(self, part: int, step: int) -> Path:
        return slices.folder(self.keys, self.steps.records[step], self.steps.dataset.name, part)

    def _filled(self, parts: Sequence[int] | None) -> list[int]:
        wanted = self._steps_of if parts is None else parts
        return [part for part in wanted if part in self._steps_of]


def _with_kept_columns(rows: str, imports: list[Import]) -> str:
    """Gives rows every kept column, even one whose import never touched their partition."""
    empty = sql.listed(f"null::varchar as {name}" for name in sorted(kept_by(imports)))
    return f"from ({rows}) union all by name (select {empty} limit 0)" if empty else rows
