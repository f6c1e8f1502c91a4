"""Replaces each status in a stock count with its meaning, and asks about those that have none."""

from dataclasses import replace

from etl.intake import row_types, words
from etl.intake.row_type_words import MOST_CODES
from etl.intake.row_types import MOST_NAMED, WHOLE_ROWS
from etl.intake.stages import Mapped, Typed
from etl.intake.stock import status_words
from etl.intake.stock.status_words import AVAILABLE, COMMITTED, FIELD, UNAVAILABLE
from etl.problems import Action, Code, FileWarning, Question, Remedy, WarningKind, refusal
from etl.questions import Answers
from warehouse import sql
from workspace.plurals import counted, some

TITLE = "Which of this stock can be sold?"
CHOICES = {"all": "All the codes without a meaning are available. This is remembered."}
LABELS = {UNAVAILABLE: "Cannot be sold", COMMITTED: "Committed to orders"}


def give_meanings(
    connection: sql.Connection, mapped: Mapped, typed: Typed, answers: Answers
) -> Typed:
    if FIELD not in typed.fields:
        return typed
    column = typed.import_config.source_of(FIELD)
    codes = _codes(connection, typed, column)
    if unknown := [code.word for code in codes if code.meaning is None]:
        if _is_in_doubt(connection, mapped):
            facts = (
                f"The column {column} gives the status of the stock, and nothing is known about "
                f"{some(unknown, MOST_NAMED)}."
            )
            answers.to(Question(row_types.NAME, facts, TITLE, CHOICES, FIELD, tuple(codes)))
        codes = [replace(code, meaning=code.meaning or AVAILABLE) for code in codes]
        # As words they are remembered, and a later file's new code is told from them.
        new_words = {FIELD: dict.fromkeys(unknown, AVAILABLE)}
        known = {"words": words.combined(typed.import_config.words, new_words)}
        typed = replace(typed, import_config=typed.import_config.model_copy(update=known))
    connection.execute(
        f"""update typed set {FIELD} = list_extract($meanings::text[], list_position(
            [lower(word) for word in $words::text[]], lower({FIELD})))""",
        {"words": [code.word for code in codes], "meanings": [code.meaning for code in codes]},
    )
    return replace(typed, row_types=codes, warnings=[*typed.warnings, *_tally(column, codes)])


def _codes(connection: sql.Connection, typed: Typed, column: str) -> list[Code]:
    """Lists the statuses that have stock, the commonest first, with the meanings that are known."""
    found = connection.execute(f"""
        select min({FIELD}), count(*), sum(current_stock_qty)
        from {WHOLE_ROWS} and {FIELD} is not null
        group by lower({FIELD}) having bool_or(current_stock_qty <> 0)
        order by 2 desc, 1 limit {MOST_CODES + 1}""").fetchall()
    if len(found) > MOST_CODES:
        facts = f"{column} has more than {MOST_CODES} different values, so they are no statuses."
        raise refusal(facts, Remedy(Action.UNMAP, FIELD))
    return [
        Code(word, rows, f"{counted(rows, 'row')}, {units:,.10g} in stock", _meaning(typed, word))
        for word, rows, units in found
    ]


def _meaning(typed: Typed, status: str) -> str | None:
    parts = status.split(status_words.BETWEEN_COLUMNS)
    given = words.given_for(typed.import_config, FIELD, [status, *parts])
    meanings = [given.get(part) or status_words.usual_meaning(part) for part in parts]
    return given.get(status) or status_words.worst(meanings)


def _is_in_doubt(connection: sql.Connection, mapped: Mapped) -> bool:
    """Whether an unknown code needs a question. One that all of a first file has is the usual."""
    if mapped.earlier and FIELD in mapped.earlier.reading.mapping:
        return True
    query = f"select count(distinct coalesce(lower({FIELD}), '')) > 1 from {WHOLE_ROWS}"
    return bool(sql.value(connection, query))


def _tally(column: str, codes: list[Code]) -> list[FileWarning]:
    """Says which statuses are not available, if there are any."""
    sentences = []
    for meaning, label in LABELS.items():
        if own := [f"{code.word} ({code.sums})" for code in codes if code.meaning == meaning]:
            sentences.append(f"{label}, by {column}: {some(own, MOST_NAMED)}.")
    return [FileWarning(WarningKind.HOW_READ, " ".join(sentences))] if sentences else []
