"""Systems whose exports are known. Each is one TOML file here, with the keys of `System`."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from etl import column_aliases
from etl.store.records import RowFilter
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS

PLACEHOLDER = r"\{(.+?)\}"


class Revision(BaseModel):
    """What earlier releases got wrong about a system. revisions.py mends what they remembered."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # The first format version whose imports are read rightly.
    format: int
    # What they did, as the rest of a sentence that begins with "It".
    fault: str
    # The fields that have got a column, or another one.
    fields: list[str] = []
    # The rows that those releases left out.
    except_: dict[str, list[str]] = Field(default={}, alias="except")


class System(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    dataset: str
    # A header that has all of these columns is this system's. Of two such, the longer list wins.
    identified_by: list[str]
    # Rows are kept only with these values, or except with them. `*` is any characters. For a
    # column that is in both, `except` holds only in a file that has none of the values of `only`.
    only: dict[str, list[str]] = {}
    except_: dict[str, list[str]] = Field(default={}, alias="except")
    # The column for each field, or several of which the first that is there counts. The later
    # ones are passed over if an earlier field has them.
    columns: dict[str, str | list[str]] = {}
    # For a field, the columns whose names suggest it and that mean something else.
    misleading_columns: dict[str, list[str]] = {}
    # Where users choose the columns, the other fields are suggested as for any file.
    has_other_columns: bool = False
    # SQL for fields that are worked out and not copied. {Name} is that column's text. One that is
    # not in `columns` needs the first column that it names.
    derived: dict[str, str] = {}
    # In a file with a row per line, whether dates and statuses are the order's and not the line's.
    dates_are_the_orders: bool = False
    # Whether an order's further lines always leave its own cells empty.
    has_further_lines: bool = False
    # Whether each line has its own part of the order's tax and shipping.
    has_amounts_by_line: bool = False
    # By a column of the lines' values: which of the order's tax and shipping are in it.
    lines_include: dict[str, Literal["both", "tax"]] = {}
    # For dates whose values do not settle it.
    date_order: str | None = None
    # What statuses or states mean here, whatever the settings say.
    meanings: dict[str, str] = {}
    # The same, but only while no other word in the file means that.
    stand_in_meanings: dict[str, str] = {}
    # Events by these users, or with these messages, are the system's.
    system_users: list[str] = []
    system_messages: list[str] = []
    # What the model item_dates_stage calls it, in place of the file's name.
    source_system: str | None = None
    revision: Revision | None = None

    @model_validator(mode="after")
    def _names_its_datasets_fields(self) -> "System":
        named = {*self.derived, *self.columns, *self.misleading_columns}
        named.update(self.revision.fields if self.revision else [])
        if unknown := sorted(named - DATASETS[self.dataset].fields.keys()):
            raise ValueError(f"{self.name}: {self.dataset} has no field {unknown[0]}")
        return self

    def mapping(self, header: list[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for field, names in self.columns.items():
            first, *later = (
                column_in(header, name) for name in ([names] if isinstance(names, str) else names)
            )
            free = [first, *(column for column in later if [column] not in found.values())]
            found[field] = [column for column in free if column][:1]
        return {field: columns for field, columns in found.items() if columns}

    def without_misleading(self, mapping: dict[str, list[str]]) -> dict[str, list[str]]:
        return {
            field: columns
            for field, columns in mapping.items()
            if not any(column_in(columns, name) for name in self.misleading_columns.get(field, []))
        }

    def filters(self, header: list[str]) -> list[RowFilter]:
        return _filters(header, self.only, keeps=True) + _filters(header, self.except_, keeps=False)

    def former_filters(self, header: list[str]) -> list[RowFilter]:
        return _filters(header, self.revision.except_, keeps=False) if self.revision else []

    def columns_read(self, header: list[str]) -> list[str]:
        """Lists the columns that derived fields are worked out from."""
        names = re.findall(PLACEHOLDER, " ".join(self.derived.values()))
        return [column for name in names if (column := column_in(header, name))]

    def derived_sql(
        self, header: list[str], cell_of: Callable[[str], str], mapping: dict[str, list[str]]
    ) -> dict[str, str]:
        """SQL for the fields that are worked out, unless the user has mapped them otherwise."""

        def cell(placeholder: re.Match[str]) -> str:
            column = column_in(header, placeholder[1])
            return cell_of(column) if column else "null::varchar"

        usual, found = self.mapping(header), {}
        for field, expression in self.derived.items():
            needed = re.findall(PLACEHOLDER, expression)[0]
            is_there = field in mapping if field in self.columns else column_in(header, needed)
            if is_there and mapping.get(field) == usual.get(field):
                found[field] = re.sub(PLACEHOLDER, cell, expression)
        if (self.system_users or self.system_messages) and "origin" not in mapping:
            found["origin"] = self._origin(
                {name: cell_of(each[0]) for name, each in mapping.items()}
            )
        return found

    def _origin(self, cells: dict[str, str]) -> str:
        user, message = cells.get("user_id", "''"), cells.get("message", "''")
        signs = [f"lower({user}) = lower({sql.literal(name)})" for name in self.system_users]
        signs += [
            f"plain({message}) like plain_pattern({sql.literal(pattern)})"
            for pattern in self.system_messages
        ]
        return f"if({' or '.join(signs)}, 'system', null)"


def _filters(header: list[str], columns: dict[str, list[str]], keeps: bool) -> list[RowFilter]:
    return [
        RowFilter(column=column, values=values, keeps=keeps)
        for name, values in columns.items()
        if (column := column_in(header, name))
    ]


def of(header: list[str]) -> System | None:
    for system in _systems():
        if all(column_in(header, name) for name in system.identified_by):
            return system
    return None


def has_dates_by_order(header: list[str]) -> bool:
    system = of(header)
    return bool(system and system.dates_are_the_orders)


def column_in(header: list[str], name: str) -> str | None:
    """The column as this header spells it."""
    wanted = column_aliases.reduce(name)
    return next((column for column in header if column_aliases.reduce(column) == wanted), None)


@cache
def _systems() -> list[System]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    known = [System.model_validate(tomllib.loads(path.read_text("utf-8"))) for path in paths]
    return sorted(known, key=lambda system: -len(system.identified_by))
