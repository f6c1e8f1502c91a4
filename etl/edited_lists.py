"""Stores a list that was edited on a page, as an import like any other."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from etl.add import add
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse.catalogue.datasets import DATASETS
from workspace.work_folders import WorkFolder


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
