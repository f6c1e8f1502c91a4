"""Picks each field's text from the cells, for the rows that hold data."""

import re
from dataclasses import replace

from etl import spellings, systems
from etl.intake import layout_rows, words
from etl.intake.profile import CLOCK
from etl.intake.stages import Mapped, Texts
from etl.problems import Action, Note, NoteKind, Remedy
from etl.sources.cells import Cells
from warehouse import sql
from warehouse.catalogue.datasets import DEFAULTED_FIELDS
from warehouse.catalogue.fields import Kind


def select(cells: Cells, mapped: Mapped) -> Texts:
    notes = mapped.notes + layout_rows.find(cells, mapped.dataset, mapped.reading)
    if cells.is_encoding_assumed:
        facts = "The file is not Unicode, so its letters are read as Western European."
        remedy = Remedy(Action.NAME_ENCODING, case="if they are not")
        notes.append(Note(NoteKind.ENCODING_ASSUMED, facts, (remedy,)))
    return _with_view(cells.connection, Texts(mapped.dataset, _sources(cells, mapped), notes))


def with_constant(connection: sql.Connection, texts: Texts, field: str, value: str) -> Texts:
    sources = texts.sources | {field: sql.literal(value)}
    return _with_view(connection, replace(texts, sources=sources))


def _with_view(connection: sql.Connection, texts: Texts) -> Texts:
    fields = sql.listed(f"{source} as {name}" for name, source in texts.sources.items())
    connection.execute(f"""
        create or replace view texts as
        select rowid as row_no, has_extra_cells, {fields}
        from cells where rowid not in (select row_no from layout_rows)""")
    return texts


def _sources(cells: Cells, mapped: Mapped) -> dict[str, str]:
    reading, fields = mapped.reading, mapped.dataset.fields
    sources = {name: _joined(cells, columns) for name, columns in reading.mapping.items()}
    sources |= _derived(cells, reading.mapping)
    for name in [name for name in sources if fields[name].kind is not Kind.TEXT]:
        sources[name] = words.replaced(fields[name], sources[name], reading)
    for name, constant in reading.constants.items():
        sources[name] = f"nullif({sql.literal(constant.strip())}, '')"
    amounts = reading.mapping.get("order_value") or reading.mapping.get("line_value")
    if amounts and (currency := spellings.currency_in(amounts[0])):
        sources.setdefault("currency", sql.literal(currency))
    for name in DEFAULTED_FIELDS:
        sources[name] = f"coalesce({sources.get(name, 'null')}, 'default')"
    return {name: sources[name] for name in fields if name in sources}


def _joined(cells: Cells, columns: list[str]) -> str:
    """One column, or a date and a time column in either order."""
    first, *others = map(cells.column, columns)
    if not others:
        return first
    is_clock = f"select bool_or(regexp_full_match({first}, ?)) from cells"
    if sql.value(cells.connection, is_clock, [CLOCK]):
        return f"day_and_clock({others[0]}, {first})"
    return f"day_and_clock({first}, {others[0]})"


def _derived(cells: Cells, mapping: dict[str, list[str]]) -> dict[str, str]:
    """The fields that a known system works out, unless the user has mapped them otherwise."""
    system = systems.of(cells.header)
    if system is None:
        return {}

    def cell(placeholder: re.Match[str]) -> str:
        column = systems.column_in(cells.header, placeholder[1])
        return cells.column(column) if column else "null::varchar"

    usual = system.mapping(cells.header)
    return {
        field: re.sub(r"\{(.+?)\}", cell, expression)
        for field, expression in system.derived.items()
        if field in mapping and mapping[field] == usual.get(field)
    }
