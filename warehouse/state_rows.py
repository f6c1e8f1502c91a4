"""The tables of the state database that models read, and how they reach DuckDB."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from warehouse import sql
from workspace.home import Workspace


@dataclass(frozen=True, eq=False)
class StateTable:
    """A table of the state database that models read.

    Rows are added and deleted, but never changed. The sample's are apart from the user's own.
    """

    name: str
    # With their types in DuckDB. The first numbers each addition, and the last has its time.
    columns: dict[str, str]

    @property
    def no_rows(self) -> str:
        nulls = sql.listed(f"null::{kind} as {name}" for name, kind in self.columns.items())
        return f"select {nulls} where false"

    def add(
        self, workspace: Workspace, is_sample: bool, rows: Sequence[Mapping[str, object]]
    ) -> int:
        """Stores the rows under the next number, and returns that."""
        number = next(iter(self.columns))
        with workspace.state.transaction():
            query = f"select coalesce(max({number}), 0) + 1 from {self.name} where is_sample = ?"
            given: int = workspace.state.execute(query, is_sample)[0][0]
            shared = {"is_sample": is_sample, number: given}
            workspace.state.insert(self.name, [{**shared, **row} for row in rows])
        return given

    def delete(
        self, workspace: Workspace, is_sample: bool, keys: Sequence[Mapping[str, object]]
    ) -> None:
        """Deletes the rows that have all the values of one of these keys."""
        if not keys:
            return
        condition = " and ".join(f"{name} = :{name}" for name in ["is_sample", *keys[0]])
        with workspace.state.transaction() as connection:
            connection.executemany(
                f"delete from {self.name} where {condition}",
                ({"is_sample": is_sample, **key} for key in keys),
            )

    def clear_sample(self, workspace: Workspace) -> None:
        workspace.state.execute(f"delete from {self.name} where is_sample")

    def version(self, workspace: Workspace, is_sample: bool) -> tuple[object, ...]:
        """Returns a value that changes whenever the rows do, or () while there are none."""
        number, *_, time = self.columns
        rows = f"from {self.name} where is_sample = ?1"
        query = f"select (select count(*) {rows}), {number}, {time} {rows} order by 2 desc limit 1"
        return next(iter(workspace.state.execute(query, is_sample)), ())

    def as_json_lines(self, workspace: Workspace, is_sample: bool) -> str:
        """Returns a line of JSON for each row, in which every value is text."""
        cells = sql.listed(f"'{name}', cast({name} as text)" for name in self.columns)
        query = f"select group_concat(json_object({cells}), char(10)) from {self.name}"
        return workspace.state.execute(f"{query} where is_sample = ?", is_sample)[0][0] or ""

    def as_sql(self, workspace: Workspace, is_sample: bool) -> str:
        """Returns SQL that holds the rows themselves, as a task may run in another process."""
        rows = sql.literal("[" + self.as_json_lines(workspace, is_sample).replace("\n", ",") + "]")
        types = sql.literal(json.dumps([self.columns]))
        return f"select unnest(from_json_strict({rows}, {types}), recursive := true)"

    def snapshot(self, workspace: Workspace, is_sample: bool) -> "Snapshot":
        version = self.version(workspace, is_sample)
        arrow = _as_arrow(self, workspace, is_sample, version) if version else None
        return Snapshot(self, version, arrow)


@dataclass(frozen=True)
class Snapshot:
    """A table's rows at one moment."""

    table: StateTable
    version: tuple[object, ...]
    arrow: Any = field(compare=False, repr=False)

    def rows(self, connection: sql.Connection) -> str:
        """Returns SQL for the rows, which works on this connection only."""
        if self.arrow is None:
            return self.table.no_rows
        connection.register(f"state_{self.table.name}", self.arrow)
        typed = sql.listed(f"{name}::{kind} as {name}" for name, kind in self.table.columns.items())
        return f"select {typed} from state_{self.table.name}"


@lru_cache(maxsize=4)
def _as_arrow(table: StateTable, workspace: Workspace, is_sample: bool, _version: object) -> Any:
    # Imported here, so that a workspace without such rows does not wait for it.
    import pyarrow as pa
    from pyarrow import json as arrow_json

    # Made from Python's values, an Arrow table would load pandas, which takes a quarter second.
    lines = table.as_json_lines(workspace, is_sample)
    if not lines:
        return None
    as_text = arrow_json.ParseOptions(pa.schema([(name, pa.string()) for name in table.columns]))
    return arrow_json.read_json(io.BytesIO(lines.encode()), parse_options=as_text)
