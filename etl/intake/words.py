"""Words that stand for a flag or a number, and the meanings given to statuses and row types."""

import re
from collections.abc import Iterable

from etl import column_aliases
from etl.intake import days_late, row_type_words
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.intake.stock import status_words as stock_words
from etl.readers.cells import Cells
from etl.store import status_words
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import Field, Kind
from workspace.errors import Refused

# By field, and then by word.
Words = dict[str, dict[str, str]]
# As in the macro `plain`, these are letters and digits alone.
USUAL_WORDS = {
    "is_on_time": {"yes": ["early", "intime"], "no": ["late"]},
    "is_in_full": {"yes": ["full", "complete"], "no": ["short", "partial", "incomplete"]},
    "is_otif": {"yes": ["ontimeinfull", "difot"], "no": ["late", "short"]},
    "is_accurate": {"yes": ["correct"], "no": ["inaccurate", "incorrect", "wrong"]},
    "in_stock": {"yes": ["available"], "no": ["outofstock", "soldout", "unavailable"]},
}
# The fields whose words have a meaning, with the meanings that they can have.
MEANINGS = {
    **dict.fromkeys(status_words.MEANING_COLUMNS, status_words.MEANINGS),
    row_type_words.FIELD: row_type_words.MEANINGS,
    stock_words.FIELD: stock_words.MEANINGS,
}
VERDICTS = {"yes": ["hit", "met", "pass", "ok"], "no": ["miss", "missed", "notmet", "fail"]}


def combined(*sources: Words) -> Words:
    """Merges several lists of words. Of two that have a word, the later wins."""
    found: dict[str, dict[str, tuple[str, str]]] = {}
    for source in sources:
        for field, words in source.items():
            for word, value in words.items():
                found.setdefault(field, {})[_in_any_case(word)] = (word, value)
    return {field: dict(words.values()) for field, words in found.items()}


def given_for(import_config: ImportConfig, field: str, words: Iterable[str]) -> dict[str, str]:
    """Returns what an import config says of these words, as far as it has them."""
    given = {
        _in_any_case(word): value for word, value in import_config.words.get(field, {}).items()
    }
    return {word: given[_in_any_case(word)] for word in words if _in_any_case(word) in given}


def _in_any_case(word: str) -> str:
    # Python lowers the Turkish İ to two characters, and DuckDB to a plain i.
    return word.replace("İ", "i").casefold()


def check(given: Words, target: Dataset) -> None:
    for name, words in given.items():
        field = target.fields.get(name)
        if field is None or not (
            name in MEANINGS or field.kind is Kind.FLAG or field.kind.is_number
        ):
            raise Refused(f"{name} is no status, state, row type, flag or number of {target.name}.")
        for word, value in words.items():
            _check_value(field, word, value)


def _check_value(field: Field, word: str, value: str) -> None:
    if field.kind.is_number:
        is_valid, expected = bool(re.fullmatch(r"(-?\d+(\.\d+)?)?", value)), "a number such as 2.5"
    elif field.kind is Kind.FLAG:
        is_valid, expected = (
            value.lower() in ("yes", "no", "true", "false", "1", "0", ""),
            "yes or no",
        )
    else:
        is_valid = value in MEANINGS[field.name]
        expected = f"one of {', '.join(MEANINGS[field.name])}"
    if not is_valid:
        raise Refused(f"In {field.name}, {word!r} cannot stand for {value!r}. It takes {expected}.")


def replaced(field: Field, column: str, text: str, import_config: ImportConfig) -> str:
    """SQL for a flag's or a number's text, with each word as what it stands for."""
    cases = []
    for word, value in import_config.words.get(field.name, {}).items():
        # In this form a number is the same with either decimal mark.
        whole, _, fraction = value.partition(".")
        spelled = f"{whole}{fraction}e-{len(fraction)}" if fraction else value
        cases.append(
            f"when lower({text}) = lower({sql.literal(word)}) then nullif('{spelled}', '')"
        )
    if days_late.says_late(field.name, column):
        cases.append(f"when {days_late.verdict(text)} is not null then {days_late.verdict(text)}")
    if field.kind is Kind.FLAG:
        cases.append(f"when flag({text}) is null then coalesce({usual_flag(field, text)}, {text})")
    return f"case {' '.join(cases)} else {text} end" if cases else text


def are_only_ticks(cells: Cells, name: str) -> bool:
    query = f"select bool_and(lower({cells.column(name)}) = 'x') from {DATA_ROWS}"
    return bool(sql.value(cells.connection, query))


def with_unticked(field: Field, column: str, text: str, import_config: ImportConfig) -> str:
    """SQL for a flag in a column of nothing but X, where an empty cell says the opposite."""
    ticked = replaced(field, column, sql.literal("X"), import_config)
    return f"coalesce({text}, if(flag({ticked}), 'no', 'yes'))"


def usual_flag(field: Field, text: str) -> str:
    """SQL that gives 'yes' or 'no' for a word that needs no explaining."""
    own = column_aliases.reduce(field.name.removeprefix("is_"))
    own_words = {"yes": [own, column_aliases.reduce(field.name)], "no": [f"not{own}", f"non{own}"]}
    lists = [own_words, VERDICTS, USUAL_WORDS.get(field.name, {})]
    cases = []
    for value in ("yes", "no"):
        words = sql.listed(sql.literal(word) for each in lists for word in each.get(value, []))
        cases.append(f"when plain({text}) in ({words}) then '{value}'")
    return f"case {' '.join(cases)} end"
