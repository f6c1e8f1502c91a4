"""The stored imports whose values a new import may have to leave alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from etl.store import watermarks
from etl.store.log import Log, Tables
from etl.store.records import Import, Precedence
from etl.store.watermarks import NO_WATERMARK
from warehouse import sql
from warehouse.catalogue.datasets import ORDER

ORDERS, LINES = TABLES = ("orders", "order_lines")
BY_ORDER = sql.listed(ORDER)
NO_LINES = "select '' as company_id, '' as order_id, '' as line_id, 0 as import_id where false"


@dataclass(frozen=True)
class Candidate:
    record: Import
    layout: int
    # Whether it has another layout or source than the new import.
    is_other: bool
    is_newer: bool
    is_as_current: bool


@dataclass(frozen=True)
class Candidates:
    # By their place in the order of merging.
    by_position: dict[int, Candidate]
    # Whether the new import says how current it is.
    has_times: bool
    # SQL for the numbered lines that the newer pulls have held, each with the latest of them.
    pulled_lines: str = NO_LINES

    @property
    def rows(self) -> str:
        """SQL for one row for each candidate."""
        rows = [
            f"""({position}, {each.record.import_id}, {each.is_other}, {each.is_newer},
            {each.is_as_current}, {each.record.source is not None})"""
            for position, each in self.by_position.items()
        ]
        return f"""from (values {sql.listed(["(0, 0, false, false, false, false)", *rows])})
            as candidates (given_by, import_id, is_other, is_newer, is_as_current, is_pull)"""


def of(
    connection: sql.Connection,
    log: Log,
    zone: str,
    record: Import,
    tables: Tables,
    earlier: Sequence[Import],
    precedence: Precedence,
) -> Candidates:
    """Finds the earlier imports that are of another layout, or at least as current."""
    # A source may take back whatever it has given itself.
    others = [each for each in earlier if not record.source or each.source != record.source]
    sharing = [each for each in others if _can_conflict(record, each)]
    if not sharing:
        return Candidates({}, has_times=True)
    layout_of = log.layout_numbers_with(record)
    if record.source:
        # No import is newer than a pull that has just been made.
        found = [Candidate(each, layout_of[each.import_id], True, False, False) for each in sharing]
        return Candidates({each.record.position: each for each in found}, has_times=True)

    files = [each for each in sharing if not each.source]
    marks = watermarks.of(connection, log, zone, record, tables, files, layout_of)
    own_mark, own_layout = marks[record.import_id], layout_of[record.import_id]
    has_times = own_mark != NO_WATERMARK
    last_pulls = {each.source: each.added_at for each in sharing if each.source}
    last_pulls |= precedence.pulled_at
    found = []
    for each in sharing:
        mark = last_pulls[each.source].timestamp() if each.source else marks[each.import_id]
        layout, is_pull = layout_of[each.import_id], each.source is not None
        # A file without times may be today's correction, so only a live source outranks it.
        is_newer = mark > own_mark and (has_times or each.source in precedence.live_sources)
        candidate = Candidate(
            each, layout, is_pull or layout != own_layout, is_newer, mark >= own_mark
        )
        if candidate.is_other or candidate.is_as_current:
            found.append(candidate)
    by_position = {each.record.position: each for each in found}
    return Candidates(by_position, has_times, _pulled_lines(log, found))


def _pulled_lines(log: Log, found: Sequence[Candidate]) -> str:
    pulls = [
        each.record
        for each in found
        if each.is_newer and each.record.source and "line_id" in each.record.tables.get(LINES, [])
    ]
    if not pulls:
        return NO_LINES
    files = sql.read_parquet_by_name(*(log.table(each, LINES) for each in pulls))
    # An import's folder is named by its number.
    return f"""select {BY_ORDER}, line_id, max(parse_path(filename)[-2]::integer) as import_id
        {files} group by all"""


def _can_conflict(one: Import, other: Import) -> bool:
    def given(record: Import) -> set[str]:
        tables = [name for name in TABLES if name in record.tables]
        fields = {name for table in tables for name in record.tables[table]} - set(ORDER)
        # Lines without a number replace others, whatever their fields.
        return fields | {*(record.kept_columns if tables else []), *({LINES} & set(tables))}

    return not given(one).isdisjoint(given(other))
