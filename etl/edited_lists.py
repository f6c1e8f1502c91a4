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
    """Adds rows of text under a file's name, whatever is remembered of files with that header."""
    import pyarrow as pa
    from pyarrow import parquet

    fields = DATASETS[dataset].fields
    as_written = ImportConfig(
        dataset=dataset,
        mapping={each: [each] for each in fields},
        scales={each: 1 for each in fields if fields[each].kind.can_be_scaled},
        filters=[],
        fill_down=[],
        decimal="point",
    )
    schema = pa.schema([(each, pa.string()) for each in fields])
    with WorkFolder() as folder:
        path = Path(folder, name)
        parquet.write_table(pa.Table.from_pylist(rows, schema), path)
        add(log, path, as_written, added_by=by)
