"""A layout is one kind of export: the columns that an import used, and how it used them.

It fits any later file that has those columns, whatever else has been added.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from etl import column_aliases
from etl.store.records import Import

MOST_COLUMNS = 0.75


def signature(header: Iterable[str]) -> frozenset[str]:
    """Reduces a header to what is the same in any order, case and spacing."""
    return _signature(tuple(header))


@lru_cache(maxsize=1000)
def _signature(header: tuple[str, ...]) -> frozenset[str]:
    named = [column for column in header if not column.startswith("(column ")]
    return frozenset(map(column_aliases.reduce, named))


def used_columns(record: Import) -> set[str]:
    used = record.reading.columns
    if record.reading.is_invoice:
        # Without its amounts, an invoice would fit every file that has order numbers.
        used = used | record.reading.amounts.keys() if record.reading.amounts else set()
    return set(map(column_aliases.reduce, used))


def fitting(history: Sequence[Import], header: list[str]) -> list[Import]:
    """The imports whose layout fits, the best last: this very header, then the most columns."""
    columns, wanted = set(map(column_aliases.reduce, header)), signature(header)
    exact = [record for record in history if signature(record.header) == wanted]
    if exact:
        return exact
    # The letters that name the columns of a file without a header say nothing about them.
    history = [record for record in history if record.reading.has_header is not False]
    loose = [record for record in history if set() < used_columns(record) <= columns]
    return sorted(loose, key=lambda record: len(used_columns(record)))


def numbers(history: Sequence[Import]) -> dict[int, int]:
    """For each import, its layout, which is named by the first import that had it."""
    layouts: dict[int, int] = {}
    # Daily exports are all alike, so one of each shape stands for the rest.
    shapes: dict[object, Import] = {}
    latest: dict[str | None, Import] = {}
    for record in history:
        before, latest[record.source] = latest.get(record.source), record
        if before and _is_read_alike(before, record):
            layouts[record.import_id] = layouts[before.import_id]
            continue
        known = [each for each in shapes.values() if each.dataset == record.dataset]
        fits = fitting(known, record.header) or _grown_from(record, known)
        layouts[record.import_id] = layouts[fits[-1].import_id] if fits else record.import_id
        shapes[record.dataset, signature(record.header), frozenset(used_columns(record))] = record
    return layouts


def without_repeated_pulls(history: Sequence[Import]) -> list[Import]:
    """Leaves out each pull that says no more about layouts than the next one of its source."""
    found = []
    following: dict[str | None, Import] = {}
    for record in reversed(history):
        after, following[record.source] = following.get(record.source), record
        if not (record.source and after and _is_read_alike(record, after)):
            found.append(record)
    return found[::-1]


def _is_read_alike(one: Import, other: Import) -> bool:
    return one.header == other.header and vars(one.reading) == vars(other.reading)


def _grown_from(record: Import, others: Sequence[Import]) -> list[Import]:
    """Finds the earlier imports that are this export with a column or so added."""
    columns = signature(record.header)
    return [
        other
        for other in others
        if record.reading.has_header is not False
        and columns < signature(other.header)
        and len(columns & used_columns(other)) >= MOST_COLUMNS * len(used_columns(other))
    ]
