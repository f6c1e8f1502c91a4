"""A merged table that is not about orders, such as the sales."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from etl.store import merge_columns
from etl.store.merge_steps import Steps
from warehouse import sql

# A step either rewrites the table, or leaves a marker that its import only adds rows.
REWRITTEN, APPENDED = ".parquet", ".appended"
MOST_APPENDED = 15


@dataclass(frozen=True)
class MergedWhole:
    steps: Steps

    def fingerprint(self) -> str:
        return self.steps.names[-1]

    def query(self, connection: sql.Connection) -> str:
        """SQL for the table, after taking the steps that are not cached."""
        steps = self.steps
        if not steps.records:
            return merge_columns.no_rows(steps.dataset)
        start = self._last_rewrite()
        merged = sql.read_parquet(steps.path(start, REWRITTEN)) if start else steps.new_rows(0)
        for step in range(start + 1, len(steps.records)):
            new, marker = steps.new_rows(step), steps.path(step, APPENDED)
            touched = filter(
                None, [steps.rule.related(merged, new), steps.vanished(step, merged, new)]
            )
            if marker.exists() or (
                step - start <= MOST_APPENDED
                and not any(sql.value(connection, f"select exists ({rows})") for rows in touched)
            ):
                marker.touch()
                merged = f"{merged} union all by name {new}"
                continue
            path = steps.path(step, REWRITTEN)
            sql.publish_parquet(
                connection, steps.result(step, merged, new), path, steps.log.workspace
            )
            with suppress(OSError):
                steps.path(start, REWRITTEN).unlink()
            start, merged = step, sql.read_parquet(path)
        return merged

    def files_in_use(self) -> set[Path]:
        if not self.steps.records:
            return set()
        start = self._last_rewrite()
        later = range(start + 1, len(self.steps.records))
        return {self.steps.path(start, REWRITTEN), *(self.steps.path(at, APPENDED) for at in later)}

    def _last_rewrite(self) -> int:
        """Finds the latest step that rewrote the table.

        With none it is the first step, whose result is the import itself.
        """
        later = range(len(self.steps.records) - 1, 0, -1)
        return next((at for at in later if sql.is_whole_parquet(self.steps.path(at, REWRITTEN))), 0)
