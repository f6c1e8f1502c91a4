"""Stores a list that was edited on a page, as an import like any other."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from etl.add import add
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse.catalogue.datasets import DATASETS
from workspace.work_folders import WorkFolder


class Keyed(Hashable, Protocol):
    @property
    def key(self) -> Hashable: ...


Entry = TypeVar("Entry", bound=Keyed)


def repeated(entries: Sequence[Entry]) -> Entry | None:
    """The first entry that has the key of another."""
    counts = Counter(entry.key for entry in entries)
    return next((entry for entry in entries if counts[entry.key] > 1), None)


def differences(before: Sequence[Entry], after: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The entries that are new or changed, and those that were removed.

    Only these are to be stored, so that what others have added meanwhile stays.
    """
    unchanged, keys = set(before), {entry.key for entry in after}
    changed = [entry for entry in after if entry not in unchanged]
    return changed, [entry for entry in before if entry.key not in keys]


def store(
    log: Log, dataset: str, rows: Sequence[Mapping[str, str | None]], name: str, by: str
) -> None:
    """Adds rows of text as a file with this name."""
    import pyarrow as pa
    from pyarrow import parquet

    # With a header of its own, it neither takes nor changes what is remembered of the user's files.
    columns = {field: f"edited {field}" for field in DATASETS[dataset].fields}
    mapping = {field: [column] for field, column in columns.items()}
    table = pa.Table.from_pylist(rows, pa.schema([(field, pa.string()) for field in columns]))
    with WorkFolder() as folder:
        path = Path(folder, name)
        parquet.write_table(table.rename_columns(columns), path)
        add(log, path, ImportConfig(dataset=dataset, mapping=mapping, decimal="point"), added_by=by)
