"""What the words of a known system's file mean."""

from etl.intake.suggest.suggestion import Mapping
from etl.intake.words import Words
from etl.sources.cells import Cells
from etl.store import status_words
from etl.systems import System
from warehouse import sql
from workspace.settings import Settings


def usual(system: System, mapping: Mapping) -> Words:
    return {field: system.meanings for field in _field(mapping) if system.meanings}


def stand_ins(
    system: System, cells: Cells, mapping: Mapping, config: Settings, earlier: Words
) -> Words:
    """Once a file has had a word of its own for the stage, the stand-in means what it says."""
    found: Words = {}
    for field in _field(mapping) if system.stand_in_meanings else []:
        rows = f"select distinct {cells.column(mapping[field][0])} as {field} from cells"
        rows += "".join(f" union select {sql.literal(word)}" for word in system.stand_in_meanings)
        with_meanings = status_words.with_meanings(rows, field, "null", config)
        query = f"select lower({field}), meaning from ({with_meanings})"
        meanings = dict(cells.connection.execute(query).fetchall())
        for word, meaning in system.stand_in_meanings.items():
            by_settings = meanings[word.lower()] or status_words.NO_MEANING
            if meaning in meanings.values():
                found.setdefault(field, {})[word] = by_settings
            elif word.lower() not in map(str.lower, earlier.get(field, {})):
                found.setdefault(field, {})[word] = meaning
    return found


def _field(mapping: Mapping) -> list[str]:
    return [name for name in ("state", "order_status") if mapping.get(name)][:1]
