"""The file that a pull writes: its rows as text in Parquet, named after its source."""

from pathlib import Path

from etl.readers import cells, headers
from etl.readers.fetched import Fetched
from warehouse import sql

SUFFIX = ".pulled"
# The key under which the file's own metadata has what was fetched.
FACTS = "orderlens"


def place(folder: Path, source: str) -> Path:
    return folder / f"{source}{SUFFIX}"


def read(connection: sql.Connection, path: Path) -> cells.Cells:
    facts = f"select decode(value) from parquet_kv_metadata({sql.exact_path(path)}) where key = ?"
    fetched = Fetched.model_validate_json(sql.value(connection, facts, [FACTS.encode()]))
    header = headers.distinct_names(fetched.columns)
    cells.store(connection, sql.read_parquet(path), len(header))
    numeric = {header[place] for place in fetched.numeric}
    number_lines = cells.number_lines_from(connection, 1)
    return cells.Cells(connection, header, number_lines, numeric, pull=fetched, file=path.stem)
