"""What `add` prints about a file."""

import shlex

import typer

from analysis import dry_run_facts
from commands import wording
from commands.output import printable
from etl import systems
from etl.add import Added
from etl.dry_runs import DryRunResult
from etl.intake.shaping.dated_columns import DATE, VALUE
from etl.problems import Question
from etl.store.records import ImportConfig


def print_added(added: Added, asked: ImportConfig) -> None:
    lines = [*_how_it_is_read(added), *_notes(added, asked), *added.effects]
    lines += [wording.open_question(added.record.file, each) for each in added.open_questions]
    if added.dry_run_result:
        lines += _what_it_means(added.dry_run_result)
    for place, (table, (new, updated)) in enumerate(added.counts.items()):
        dataset = added.record.dataset if table == added.record.table else table
        skipped = f", {added.skipped} skipped" if place == 0 else ""
        lines.append(f"{dataset}: {new} new, {updated} updated{skipped}.")
    if added.is_empty_pull:
        lines.append("The query gives no rows, so nothing changed.")
    elif added.is_repeat and added.record.source:
        lines.append("The query gives nothing new.")
    elif added.is_repeat:
        lines.append("This file is already in, so nothing changed.")
    elif added.import_id:
        lines.append(f"Stored as import {added.import_id}. Run `orderlens refresh` to see it.")
    else:
        lines.append("Dry run: nothing was stored.")
    typer.echo(printable("\n".join(lines)))


def _how_it_is_read(added: Added) -> list[str]:
    import_config = added.import_config
    sheet = f", sheet {import_config.sheet}," if import_config.sheet else ""
    lines = [f"{added.record.file}{sheet} as {import_config.dataset}:"]
    if system := systems.of(added.record.header):
        lines.insert(0, f"This is {system.name}.")
    for field, names in import_config.mapping.items():
        unsure = f" (unsure: {added.unsure[field]})" if field in added.unsure else ""
        factor = import_config.factors.get(field)
        scaled = f", times {factor:.12g}" if factor else ""
        lines.append(f"  {field} = {_source(added, names)}{scaled}{unsure}")
    lines += [f"  {field} is set to {value}" for field, value in import_config.constants.items()]
    lines += [
        f"  {name} = {column}, as a custom column"
        for column, name in import_config.kept_names.items()
    ]
    lines += [
        f"  {name} = {column}, added up" for column, name in import_config.amount_names.items()
    ]
    lines += map(dry_run_facts.worked_out, added.worked_out)
    if added.unused_columns:
        lines.append(f"Not stored: {', '.join(added.unused_columns)}.")
    if added.unused_figures:
        lines.append(f"Of those, these hold dates or numbers: {', '.join(added.unused_figures)}.")
    lines += wording.proposal(added.proposal)
    if added.could_keep:
        options = " ".join(f"--keep {shlex.quote(column)}" for column in added.could_keep)
        lines.append(f"To split and filter by these, add it with: {options}")
    if added.could_sum:
        options = " ".join(f"--sum {shlex.quote(column)}" for column in added.could_sum)
        lines.append(f"To total these amounts, add it with: {options}")
    if import_config.date_order:
        lines.append(f"Date order: {import_config.date_order}.")
    return lines


def _source(added: Added, columns: list[str]) -> str:
    """Names the columns that fill a field as the file has them."""
    if dated := added.dated_columns:
        span = f"{dated[0]} to {dated[-1]}"
        if columns == [VALUE]:
            return f"the figures under {span}"
        columns = [f"the headers {span}" if name == DATE else name for name in columns]
    return " + ".join(columns)


def _notes(added: Added, asked: ImportConfig) -> list[str]:
    """The import's notes and the answers that were taken unasked, each of which is said once."""
    taken = {
        question.name: (question, choice)
        for question, choice in added.answered
        if not asked.answer_to(question.name)
    }
    lines = []
    for note in added.record.warnings():
        otherwise = _otherwise(*taken.pop(note.question)) if note.question in taken else ""
        lines.append(wording.warning(note) + otherwise)
    return lines + [
        f"{question.facts} Taken as {question.name}={choice}.{_otherwise(question, choice)}"
        for question, choice in taken.values()
    ]


def _otherwise(question: Question, choice: str) -> str:
    others = [wording.answer(question, each) for each in question.choices if each != choice]
    return f" If that is wrong, add it again with {' or '.join(others)}." if others else ""


def _what_it_means(dry_run_result: DryRunResult) -> list[str]:
    lines = []
    for field, words in dry_run_result.words.items():
        lines.append(f"Words in {field} (change one with --word {field}:WORD=MEANING):")
        lines += [
            f"  {each.word} ({each.rows:,}): {each.meaning or 'no meaning yet'}" for each in words
        ]
    if facts := dry_run_facts.facts(dry_run_result):
        lines.append("By itself, the file would mean:")
        lines += [f"  {label}: {value}" for label, value in facts.items()]
    return lines
