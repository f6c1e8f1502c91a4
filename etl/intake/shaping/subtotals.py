"""Rows that bear a group's name and hold the sum of its items, above them or below.

They are told by their figures, so this comes after the values are typed.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

from etl.intake import row_types
from etl.intake.stages import Mapped, Typed
from etl.problems import FileWarning, Question, WarningKind
from etl.questions import Answers
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import counted, some

NAME = "subtotals"
CHOICES = {
    "leave_out": "Subtotals. They are left out, so that nothing counts twice.",
    "keep": "Rows like the others. This is remembered.",
}
MOST_LEVELS, MOST_NAMED = 4, 10
# Following the sums takes a step for each group, and no grouped report is longer than this.
MOST_ROWS_FOLLOWED = 50_000
# A sum of 12 fits by chance about once in 12 times. These odds are of all groups together.
ODDS_BEYOND_CHANCE = 100
# What a group of orders adds up. An order's value comes last, as each of its lines may repeat it.
SUMMED_OF_ORDERS = ("line_value", "units_ordered", "order_value")
# SQL on a row's `name`, which is its product or its order's number. A product can be called
# GIFTCARD, but then it has a date of its own.
LACKS_A_CODE = r"(name is null or not (regexp_matches(name, '\d') or is_dated))"
MARKS = ("name is null", LACKS_A_CODE, "not is_dated")


class Place(StrEnum):
    """Where subtotals stand. The value sorts the rows so that each comes before its items."""

    ABOVE = "row_no"
    BELOW = "-row_no"


@dataclass(frozen=True)
class Groups:
    row_nos: list[int]
    # Against the sums fitting by chance.
    odds: float


def leave_out(cells: Cells, mapped: Mapped, typed: Typed, answers: Answers) -> Typed:
    connection, units = cells.connection, typed.dataset.units
    key, summed = ("variant_id", (units,)) if units else ("order_id", SUMMED_OF_ORDERS)
    field = next((name for name in summed if name in typed.fields), None)
    if field is None or cells.pull:
        return typed
    before = mapped.earlier.reading.answers.get(NAME) if mapped.earlier else None
    if known := answers.given(NAME) or before:
        # The layout keeps its answer through files that do not raise the question.
        kept = {"answers": typed.import_config.answers | {NAME: known}}
        typed = replace(typed, import_config=typed.import_config.model_copy(update=kept))
    figure = f"coalesce({field}, 0)::decimal(18, 6)"
    columns = f"row_no, {key} as name, {_has_own_date(cells, typed)} as is_dated"
    rows = f"select {columns}, {figure} as units from typed"
    # An order often lacks a cell, such as its ship date, so that is no mark of a subtotal.
    by_empty_cells = key == "variant_id"
    found = _by_marks(cells, rows, by_empty_cells)
    if not found and (is_return := row_types.is_known_return(connection, typed)):
        net = f"select {columns}, if({is_return}, -abs({figure}), {figure}) as units from typed"
        found = _by_marks(cells, net, by_empty_cells)
    if not found and (typed.dataset.is_often_undated or cells.is_unpivoted):
        found = _by_sums(connection, rows)
    if not found:
        return typed
    connection.execute(
        "create or replace table subtotals as select unnest(?) as row_no", [found.row_nos]
    )
    count, names = sql.row(
        connection,
        f"""select count(distinct {cells.source_row_no("row_no")}),
            list(distinct name order by name)
        from (
            select row_no, coalesce({key}, {sql.listed(cells.columns)}) as name
            from typed semi join subtotals using (row_no)
            inner join cells on row_no = cells.rowid)""",
    )
    named = f"{counted(count, 'row')} ({some(names, MOST_NAMED)})"
    facts = f"The figures of {named} are the sums of other rows."
    is_sure = found.odds >= ODDS_BEYOND_CHANCE or _total_agrees(cells, mapped, field, rows)
    usual = known or ("leave_out" if is_sure else None)
    if answers.to(Question(NAME, facts, "What are they?", CHOICES), usual) == "keep":
        return typed
    connection.execute("""
        delete from bad where row_no in (from subtotals);
        delete from typed where row_no in (from subtotals)""")
    warning = FileWarning(
        WarningKind.ROWS_LEFT_OUT, f"Left out as subtotals: {named}.", question=NAME
    )
    return replace(typed, warnings=[*typed.warnings, warning])


def _has_own_date(cells: Cells, typed: Typed) -> str:
    """SQL for whether a row's date is written on it, and not taken from above or from the user."""
    config, dataset = typed.import_config, typed.dataset
    from_above = {*cells.heading_columns, *(config.fill_down or [])}
    for name in [*(name for name in dataset.key if FIELDS[name].kind.is_time), "order_date"]:
        columns = config.mapping.get(name)
        if columns and from_above.isdisjoint(columns) and not cells.is_unpivoted:
            return f"{name} is not null"
    return "false"


def _total_agrees(cells: Cells, mapped: Mapped, field: str, rows: str) -> bool:
    """Whether the file's own total is that of the rows without the subtotals."""
    if field not in mapped.import_config.mapping:
        return False
    cell = cells.column(mapped.import_config.mapping[field][0])
    query = f"""
        select (select sum(units) from ({rows}) anti join subtotals using (row_no)) in (
            select try_cast(replace({cell}, ',', '') as decimal(18, 6)) from cells
            where rowid in (select row_no from layout_rows))"""
    return bool(sql.value(cells.connection, query))


def _by_marks(cells: Cells, rows: str, by_empty_cells: bool) -> Groups | None:
    """Finds subtotals by a mark that sets them apart from their items.

    They may lack a code, a date or another cell that items have, or have one that items lack.
    """
    is_short = sql.value(cells.connection, "select count(*) from typed") <= MOST_ROWS_FOLLOWED
    of_names = MARKS if is_short else ()
    marks = list(of_names)
    if by_empty_cells:
        marks += [f"{cell} is {state}" for cell in cells.columns for state in ("null", "not null")]
        rows = f"from ({rows}) inner join cells on row_no = cells.rowid"
    if not marks:
        return None
    sums = sql.listed(f"sum(units) filter ({mark})" for mark in marks)
    total, *marked = sql.row(cells.connection, f"select sum(units), {sums} from ({rows})")
    # Each level of subtotals adds up to what the items do.
    of_all = [
        mark
        for mark, units in zip(marks, marked, strict=True)
        if units and any(units == level * (total - units) for level in range(1, MOST_LEVELS + 1))
    ]
    # Some items may be in no group, or the last sum may have been taken for the file's total.
    of_some = [
        mark
        for mark, units in zip(of_names, marked, strict=False)
        if units and units != total and mark not in of_all
    ]
    for mark, place in product([*of_all, *of_some], Place):
        if found := _marked_groups(cells.connection, rows, mark, place, mark in of_all):
            return found
    return None


def _marked_groups(
    connection: sql.Connection, rows: str, mark: str, place: Place, cover_all: bool
) -> Groups | None:
    """The marked rows, if each is the sum of the items beside it.

    Where they cover all items, one without items is the sum of other groups.
    """
    needs_no_match = "items is null" if cover_all else "subtotal is null"
    row_nos, fit, odds, are_nameless, lack_a_code = sql.row(
        connection,
        f"""with groups as (
            select any_value(row_no) filter (is_marked) as subtotal_row_no,
                sum(units) filter (is_marked) as subtotal,
                bool_and(name is null) filter (is_marked) as is_nameless,
                bool_and(is_marked = {LACKS_A_CODE}) as lacks_a_code,
                sum(units) filter (not is_marked) as items,
                count(*) filter (not is_marked and units <> 0) as item_count
            from (
                select *, {mark} as is_marked,
                    sum(({mark})::int) over (order by {place}) as group_no
                from ({rows}))
            group by group_no)
        select list(subtotal_row_no) filter (subtotal is not null),
            bool_and({needs_no_match} or subtotal is not distinct from items)
                and max(item_count) filter (subtotal is not null) > 1,
            {_odds("subtotal")}, bool_and(is_nameless), bool_and(lacks_a_code)
        from groups""",
    )
    if not fit:
        return None
    # Without a name they could not be stored anyway, and two groups are seldom chance.
    if are_nameless or len(row_nos) > 1 or (cover_all and lack_a_code):
        return Groups(row_nos, ODDS_BEYOND_CHANCE)
    # A row that has more than the others, such as a promotion, is too common to ask about.
    has_more = mark.endswith("is not null")
    return None if has_more and odds < ODDS_BEYOND_CHANCE else Groups(row_nos, odds)


def _odds(subtotal: str) -> str:
    # A group of one item says little, as equal neighbours are common.
    return f"exp(least(sum(ln(greatest({subtotal}, 1))) filter (item_count > 1), 100))"


def _by_sums(connection: sql.Connection, rows: str) -> Groups | None:
    """Finds subtotals by their figures, where the whole list falls into groups that add up."""
    if sql.value(connection, f"select count(*) from ({rows})") > MOST_ROWS_FOLLOWED:
        return None
    for place in Place:
        if outermost := _one_level(connection, rows, place, []):
            row_nos = list(outermost.row_nos)
            for _ in range(1, MOST_LEVELS):
                inner = _one_level(connection, rows, place, row_nos)
                if inner is None or inner.odds < ODDS_BEYOND_CHANCE:
                    break
                row_nos += inner.row_nos
            return Groups(row_nos, outermost.odds)
    return None


def _one_level(
    connection: sql.Connection, rows: str, place: Place, without: list[int]
) -> Groups | None:
    connection.execute(
        f"""create or replace table running as
        select row_no, units, row_number() over down as place, sum(units) over down as so_far,
            count(nullif(units, 0)) over down as items_so_far
        from ({rows}) where row_no not in (select unnest(?::bigint[]))
        window down as (order by {place})""",
        [without],
    )
    row_nos, fit, odds = sql.row(
        connection,
        f"""with recursive possible as materialized (
            select head.row_no, head.units, head.place, ends.place as last_place,
                ends.items_so_far - head.items_so_far as item_count
            from running as head
            inner join (
                select so_far, max(place) as place, max(items_so_far) as items_so_far
                from running group by so_far
            ) as ends on ends.so_far = head.so_far + head.units and ends.place > head.place),
        groups as (
            from possible where place = 1
            union all
            select possible.* from groups
            inner join possible on possible.place = groups.last_place + 1),
        items as (from running anti join groups using (row_no))
        select list(row_no),
            max(last_place) = (select count(*) from running) and count(*) > 1
                and max(item_count) > 1
                and (select count(distinct nullif(units, 0)) > 1 from items),
            {_odds("units")}
        from groups""",
    )
    return Groups(row_nos, odds) if fit else None
