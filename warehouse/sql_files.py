"""The models and checks, as their SQL files declare them."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import duckdb

from warehouse import sql

FOLDER = Path(__file__).parent
EXAMPLES = 5
# The input that has a row for every order.
ORDERS = "src_order_keys"
# A model that needs this is built only for inbound orders.
INBOUND = "src_inbound"
# And one that needs this, only if the user adds up a column of their own.
OWN_AMOUNTS = "src_own_amounts"
CHECKSUM = "checksum_of_"


@dataclass(frozen=True)
class Model:
    """One SELECT. Its file begins with what a row is, and two lines such as these:

    -- model: per order, view, exported
    -- key: order_key, event_no

    A model that is `per order` reads only its own order's rows and small tables. It runs once for
    each partition of the orders, and sees only that partition. So does one that is `per partition`,
    whose rows are not about single orders: outside its partition, the same row may come several
    times. Any other is `global`, and sees all partitions.

    A `view` is worked out whenever it is read, from what its reader sees, and any other is
    `stored`. The key is `one row` for a single row, and `none` where rows may be alike.

    A stored model may add a line such as `-- needs: src_sales`, or `-- needs: src_sites or
    src_clients`. That says that it has no rows unless such a table has some, so a refresh can
    skip it. With `src_orders.customer_key`, some import must have that field. A `per order` model
    without that line needs orders.

    What reads a model that is `compared` runs again only if its rows have come out differently. An
    export of the whole history touches every partition, and leaves most of them as they were.
    """

    name: str
    # The folder that it is in.
    layer: str
    text: str

    @property
    def description(self) -> str:
        return description(self.text)

    @cached_property
    def scope(self) -> str:
        return self._declared("model")[0]

    @property
    def is_per_order(self) -> bool:
        return self.scope == "per order"

    @property
    def is_in_partitions(self) -> bool:
        return self.scope != "global"

    @cached_property
    def is_view(self) -> bool:
        return "view" in self._declared("model")

    @property
    def is_exported(self) -> bool:
        return "exported" in self._declared("model")

    @property
    def key(self) -> list[str]:
        return self._declared("key")

    @cached_property
    def needs(self) -> list[str]:
        declared = [name for line in self._declared("needs") for name in line.split(" or ")]
        return declared or ([ORDERS] if self.is_per_order and not self.is_view else [])

    @cached_property
    def reads(self) -> tuple[str, ...]:
        """The tables that it reads.

        DuckDB's parser would take a third of a second for all models, at every refresh. A test
        holds this to what that finds.
        """
        code = re.sub(r"--.*|'[^']*'|distinct from", "", self.text)
        read = re.findall(r"\b(?:from|join)\s+(\w+)\b(?!\()", code)
        named = r"(?:with|recursive|,)\s+(\w+)(?: \([^()]*\))? (?:as|using key)\b"
        return tuple(sorted(set(read) - set(re.findall(named, code))))

    @cached_property
    def checksum(self) -> "Model | None":
        """For a `compared` model, a model with one row that stands for its columns and rows."""
        if "compared" not in self._declared("model"):
            return None
        text = f"""-- model: per partition, stored
-- needs: {" or ".join(self.needs or [ORDERS])}
            select typeof(any_value(each_row)), sum(hash(hash(each_row)))::varchar
            from {self.name} as each_row"""
        return Model(f"{CHECKSUM}{self.name}", "checks", text)

    def _declared(self, what: str) -> list[str]:
        line = re.search(rf"^-- {what}: (.*)$", self.text, re.MULTILINE)
        return line[1].split(", ") if line else []


@dataclass(frozen=True)
class Check:
    """Selects an `example` for each offending row. Its first line is `-- SEVERITY: MESSAGE`.

    With a second line `-- model: per order`, it runs on each partition. It may have `needs` too.
    """

    name: str
    text: str

    @property
    def severity(self) -> str:
        return description(self.text).partition(": ")[0]

    @property
    def message(self) -> str:
        return description(self.text).partition(": ")[2]

    @cached_property
    def model(self) -> Model:
        """The check as a model, with one row: how many it found, and some examples."""
        scope = "per order" if "\n-- model: per order\n" in self.text else "global"
        counted = f"""-- model: {scope}, stored
            select coalesce(sum(found), 0)::bigint as found, min(example, {EXAMPLES}) as examples
            from (select example, count(*) as found from ({self.text}\n) group by example)"""
        return Model(f"check_{self.name}", "checks", counted)


def description(text: str) -> str:
    """The comment that a SQL file begins with."""
    comment = re.match(r"(?:-- (?!model: |needs: ).*\n)*", text)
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

    tree = json.loads(sql.parsed(query), object_hook=note)
    if tree["error"]:
        raise duckdb.ParserException(tree["error_message"])
    return tuple(sorted(read - defined))


def with_all_they_read(names: Iterable[str]) -> set[str]:
    """These tables, and what the views among them read, all the way down."""
    found = set(names)
    views = [models()[name] for name in found if name in models() and models()[name].is_view]
    return found.union(*(with_all_they_read(view.reads) for view in views))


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
    """Returns a hash of all models, so that a build by other code is not read as this one's."""
    texts = [sql.MACROS, *(model.text for model in models().values())]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
