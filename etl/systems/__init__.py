"""Systems whose exports are known. Each is one TOML file here, with the keys of `System`."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, model_validator

from etl import spellings
from warehouse.catalogue.datasets import DATASETS


class System(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    dataset: str
    # A header that has all of these columns is this system's.
    identified_by: list[str]
    # The column for each field. Without any, they are suggested as for any file.
    columns: dict[str, str] = {}
    # SQL for those of `columns` that are worked out and not copied. {Name} is that column's text.
    derived: dict[str, str] = {}
    # In a file with a row per line, whether dates and statuses are the order's and not the line's.
    dates_are_the_orders: bool = False
    # What the model item_dates_stage calls it, in place of the file's name.
    source_system: str | None = None

    @model_validator(mode="after")
    def _names_its_datasets_fields(self) -> "System":
        if not self.derived.keys() <= self.columns.keys() <= DATASETS[self.dataset].fields.keys():
            raise ValueError(
                f"{self.name}: `derived` must be in `columns`, and those in the dataset"
            )
        return self

    def mapping(self, header: list[str]) -> dict[str, list[str]]:
        found = {field: column_in(header, name) for field, name in self.columns.items()}
        return {field: [column] for field, column in found.items() if column}


def of(header: list[str]) -> System | None:
    for system in _systems():
        if all(column_in(header, name) for name in system.identified_by):
            return system
    return None


def column_in(header: list[str], name: str) -> str | None:
    """The column as this header spells it."""
    wanted = spellings.reduce(name)
    return next((column for column in header if spellings.reduce(column) == wanted), None)


@cache
def _systems() -> list[System]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return [System.model_validate(tomllib.loads(path.read_text("utf-8"))) for path in paths]
