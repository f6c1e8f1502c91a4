"""The models and checks, as their SQL files declare them."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import duckdb

from warehouse import sql

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Model:
    """One SELECT. Its file begins with what a row is, and two lines such as these:

    -- model: per order, view, exported
    -- key: order_key, event_no

    A model that is `per order` reads only its own order's rows and small global tables; any other
    is `global`. A `view` is worked out whenever it is read, and any other is `stored`. The key is
    `one row` for a single row, and `none` where rows may be alike.
    """

    name: str
    # The folder that it is in.
    layer: str
    text: str

    @property
    def description(self) -> str:
        return description(self.text)

    @property
    def is_per_order(self) -> bool:
        return "per order" in self._declared("model")

    @property
    def is_view(self) -> bool:
        return "view" in self._declared("model")

    @property
    def is_exported(self) -> bool:
        return "exported" in self._declared("model")

    @property
    def key(self) -> list[str]:
        return self._declared("key")

    @property
    def reads(self) -> tuple[str, ...]:
        return tables_in(self.text)

    def _declared(self, what: str) -> list[str]:
        line = re.search(rf"^-- {what}: (.*)$", self.text, re.MULTILINE)
        return line[1].split(", ") if line else []


@dataclass(frozen=True)
class Check:
    """Selects an `example` for each offending row. Its first line is `-- SEVERITY: MESSAGE`."""

    name: str
    text: str

    @property
    def severity(self) -> str:
        return description(self.text).partition(": ")[0]

    @property
    def message(self) -> str:
        return description(self.text).partition(": ")[2]


def description(text: str) -> str:
    """The comment that a SQL file begins with."""
    comment = re.match(r"(?:-- (?!model: ).*\n)*", text)
    return " ".join(line.removeprefix("-- ") for line in comment[0].splitlines()) if comment else ""


@lru_cache(maxsize=2000)
def tables_in(query: str) -> tuple[str, ...]:
    """The tables that a query reads and does not define itself, by DuckDB's own parser."""
    read: set[str] = set()
    defined: set[str] = set()

    def note(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "BASE_TABLE":
            read.add(node["table_name"])
        if "cte_map" in node:
            defined.update(entry["key"] for entry in node["cte_map"]["map"])
        return node

    serialized = sql.value(_parser().cursor(), "select json_serialize_sql(?)", [query])
    tree = json.loads(serialized, object_hook=note)
    if tree["error"]:
        raise duckdb.ParserException(tree["error_message"])
    return tuple(sorted(read - defined))


@cache
def _parser() -> sql.Connection:
    return duckdb.connect(config={"threads": 1})


@cache
def models() -> dict[str, Model]:
    folder = FOLDER / "models"
    return {
        path.stem: Model(path.stem, path.relative_to(folder).parts[0], path.read_text("utf-8"))
        for path in sorted(folder.rglob("*.sql"))
    }


@cache
def checks() -> dict[str, Check]:
    paths = sorted((FOLDER / "checks").glob("*.sql"))
    return {path.stem: Check(path.stem, path.read_text("utf-8")) for path in paths}


def exported_models() -> list[str]:
    return sorted(name for name, model in models().items() if model.is_exported)


@cache
def version() -> str:
    """Changes with any model, so that a build made by other code is not read as this code's."""
    texts = [sql.MACROS, *(model.text for model in models().values())]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
