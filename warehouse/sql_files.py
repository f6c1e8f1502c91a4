"""The models and checks, as their SQL files declare them."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from warehouse import sql

INTERNAL_PREFIXES = ("int_", "set_")


@dataclass(frozen=True)
class SqlFile:
    name: str
    text: str

    @property
    def is_view(self) -> bool:
        """A view is not stored; it is worked out whenever it is read."""
        return self.text.startswith("-- view\n")

    @cached_property
    def reads(self) -> list[str]:
        """The tables that it reads and does not define itself."""
        code = re.sub(r"--.*", "", self.text)
        return sorted(set(re.findall(r"\b(?:from|join)\s+(\w+)", code)) - {self.name})


@dataclass(frozen=True)
class Check(SqlFile):
    """Selects an `example` for each offending row. Its first line is `-- SEVERITY: MESSAGE`."""

    @property
    def heading(self) -> list[str]:
        return self.text.partition("\n")[0].removeprefix("-- ").split(": ", 1)


def _texts(folder: str) -> dict[str, str]:
    paths = sorted((Path(__file__).parent / folder).rglob("*.sql"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


@cache
def models() -> dict[str, SqlFile]:
    return {name: SqlFile(name, text) for name, text in _texts("models").items()}


@cache
def checks() -> dict[str, Check]:
    return {name: Check(name, text) for name, text in _texts("checks").items()}


def public_models() -> list[str]:
    return [name for name in models() if not name.startswith(INTERNAL_PREFIXES)]


@cache
def version() -> str:
    """Changes with any model, so that a build made by other code is not read as this code's."""
    texts = [sql.MACROS, *(model.text for model in models().values())]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
