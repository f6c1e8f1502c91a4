"""A table of the state database as a dictionary of typed values."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from workspace.home import Workspace
from workspace.state.database import Damaged

Value = TypeVar("Value", bound=BaseModel)


class Table(Generic[Value]):
    def __init__(self, name: str, model: type[Value], can_be_lost: bool = False) -> None:
        """Names a table and the type of its values.

        With `can_be_lost`, a row that cannot be read is left out, and is no error.
        """
        self._name, self._model, self._can_be_lost = name, model, can_be_lost

    def load(self, workspace: Workspace) -> dict[str, Value]:
        """Returns all values by their keys, in the order in which the keys were added."""
        found = {}
        for key, text in self._stored(workspace).items():
            try:
                found[key] = self._model.model_validate_json(text)
            except ValidationError as error:
                if not self._can_be_lost:
                    raise Damaged from error
        return found

    def put(self, workspace: Workspace, key: str, value: Value) -> None:
        workspace.state.execute(
            f"""insert into {self._name} values (?, ?)
            on conflict (key) do update set value = excluded.value""",
            key,
            value.model_dump_json(),
        )

    def delete(self, workspace: Workspace, key: str) -> None:
        workspace.state.execute(f"delete from {self._name} where key = ?", key)

    def save(self, workspace: Workspace, values: Mapping[str, Value]) -> None:
        """Makes the table hold just these values. It writes only the rows that differ."""
        with workspace.state.transaction():
            stored = self._stored(workspace)
            for key in stored.keys() - values.keys():
                self.delete(workspace, key)
            for key, value in values.items():
                if stored.get(key) != value.model_dump_json():
                    self.put(workspace, key, value)

    @contextmanager
    def editing(self, workspace: Workspace) -> Iterator[dict[str, Value]]:
        """Gives all values, and saves what has become of them, in one transaction."""
        with workspace.state.transaction():
            values = self.load(workspace)
            yield values
            self.save(workspace, values)

    def _stored(self, workspace: Workspace) -> dict[str, str]:
        return dict(workspace.state.execute(f"select key, value from {self._name} order by rowid"))
