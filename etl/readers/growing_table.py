"""A table of text that is filled row by row, and whose columns only show as the rows come."""

from etl.readers import limits
from warehouse import sql

BATCH_ROWS = 10_000


class GrowingTable:
    """A table whose columns are named c0, c1... in the order of `keys`."""

    def __init__(self, connection: sql.Connection, name: str, first_keys: list[str]) -> None:
        self.keys = list(first_keys)
        self.rows = 0
        self._connection, self._name = connection, name
        self._waiting: list[dict[str, str]] = []
        columns = sql.listed(f"c{place} varchar" for place in range(len(self.keys)))
        connection.execute(f"create or replace table {name} ({columns})")

    def add(self, row: dict[str, str]) -> None:
        self._waiting.append(row)
        self.rows += 1
        if len(self._waiting) >= BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        import pyarrow

        self._add_columns()
        row_type = pyarrow.struct([(key, pyarrow.large_string()) for key in self.keys])
        batch = pyarrow.Table.from_struct_array(pyarrow.array(self._waiting, row_type))
        # DuckDB would take keys that differ only in case for one name.
        batch = batch.rename_columns([f"c{place}" for place in range(len(self.keys))])
        self._connection.from_arrow(batch).insert_into(self._name)
        self._waiting = []

    def _add_columns(self) -> None:
        keys = dict.fromkeys(self.keys) | {key: None for row in self._waiting for key in row}
        limits.check_columns(len(keys))
        for place in range(len(self.keys), len(keys)):
            self._connection.execute(f"alter table {self._name} add column c{place} varchar")
        self.keys = list(keys)
