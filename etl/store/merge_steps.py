"""The one step of merging: merged and an import give merged.

A result is cached under the list of imports that made it. So a new import costs one step, however
many came before. A removal or a correction replays the log.
"""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Protocol

from etl.store import merge_columns, merge_keys, merge_rules
from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS, Dataset
from workspace.fingerprints import fingerprint_of, running_fingerprints


class RetainedRows(Protocol):
    """An import's rows in which stored values stay, as a file that is made when it is needed."""

    def path(self, record: Import, dataset: str) -> Path | None: ...

    def make(self, record: Import) -> None: ...


class Steps:
    """The steps that merge a dataset.

    A step is a place in `records`, which are in the order of merging.
    """

    def __init__(
        self,
        log: Log,
        dataset: Dataset,
        records: list[Import],
        zone: str,
        placed: Sequence[str] = (),
        retained_rows: RetainedRows | None = None,
    ) -> None:
        """Names the result of each step.

        `placed` stands, for each import, for the partitions that its orders lie in.
        """
        self.log, self.dataset, self.records = log, dataset, records
        self._retained_rows = retained_rows
        self.rule = merge_rules.for_dataset(dataset)
        # For no import, for the first, for the first two, and so on.
        start = fingerprint_of(merge_rules.VERSION, merge_columns.fields(dataset), zone)
        made_from = tuple(
            (
                record.identity,
                record.position,
                placement,
                record.precedence and self._retained_name(step),
            )
            for step, (record, placement) in enumerate(zip_longest(records, placed))
        )
        self.names = running_fingerprints(start, made_from)

    def _retained_name(self, step: int) -> str | None:
        path = self.retained_path(step)
        return path.name if path else None

    def retained_path(self, step: int) -> Path | None:
        if self._retained_rows is None:
            return None
        return self._retained_rows.path(self.records[step], self.dataset.name)

    def path(self, step: int, ending: str) -> Path:
        """Where the result of this step is cached."""
        return (
            self.log.workspace.folder("merged")
            / f"{self.dataset.name}-{self.names[step + 1]}{ending}"
        )

    def new_rows(self, step: int, some: str | None = None) -> str:
        """SQL for the import's rows, or for `some` of them, with the merged table's columns."""
        rows = some or self.log.rows(self.records[step], self.dataset.name)
        new = merge_columns.widened(self.dataset, rows, self.records[step])
        path = self.retained_path(step)
        if not (path and self._retained_rows):
            return new
        if not sql.is_whole_parquet(path):
            self._retained_rows.make(self.records[step])
        return f"""
            from ({new}) anti join ({sql.read_parquet(path)}) using (arrival)
            union all by name
            select * exclude (is_left_out) from ({sql.read_parquet(path)})
            semi join ({new}) using (arrival) where not is_left_out"""

    def vanished(self, step: int, old: str, new: str) -> str | None:
        record = self.records[step]
        # A pull of orders also speaks for those of them that have no return.
        is_of_orders = self.dataset.name == RETURNS and record.dataset != RETURNS
        keyed = self.log.rows(record, record.table) if is_of_orders else None
        return merge_keys.vanished(self.rule, old, new, record, self.records[:step], keyed)

    def result(self, step: int, old: str, new: str) -> str:
        if gone := self.vanished(step, old, new):
            old = f"from ({old}) anti join ({gone}) using (arrival)"
        return self.rule.step(old, new, self.records[step], self.records[:step])
