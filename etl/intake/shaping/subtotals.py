"""Rows that bear a group's name and hold the sum of its items, above them or below.

They are told by their figures, so this comes after the values are typed.
"""

from dataclasses import replace

from etl.intake.stages import Mapped, Typed
from etl.problems import Note, NoteKind, Question
from etl.questions import Answers
from etl.sources.cells import Cells
from warehouse import sql
from workspace.plurals import counted, some

NAME = "subtotals"
CHOICES = {
    "leave_out": "Subtotals. They are left out, so that nothing counts twice.",
    "keep": "Products like the others. This is remembered.",
}
MOST_LEVELS, MOST_NAMED = 4, 10
# Following the sums takes a step for each group, and no grouped report is longer than this.
MOST_ROWS_FOLLOWED = 50_000
# Sums that multiply to less than this are small enough to fit by chance.
LEAST_PRODUCT_OF_SUMS = 100
# The order of the rows in which each subtotal comes before its items.
ABOVE, BELOW = "row_no", "-row_no"


def leave_out(cells: Cells, mapped: Mapped, typed: Typed, answers: Answers) -> Typed:
    units, connection = typed.dataset.units, cells.connection
    if units not in typed.fields:
        return typed
    connection.execute(f"""
        create or replace table subtotals (row_no bigint);
        create or replace view listed as
        select row_no, coalesce({units}, 0)::decimal(18, 6) as units from typed
        anti join subtotals using (row_no)""")
    is_sure = _find_by_empty_cells(cells)
    if not is_sure and (typed.dataset.is_often_undated or cells.is_unpivoted):
        is_sure = _find_by_sums(connection)
    count, names = sql.row(
        connection,
        f"""select count(*), list(distinct name order by name) from (
            select coalesce(variant_id, {sql.listed(cells.columns)}) as name
            from typed semi join subtotals using (row_no)
            inner join cells on row_no = cells.rowid)""",
    )
    if not count:
        return typed
    found = f"{counted(count, 'row')} ({some(names, MOST_NAMED)})"
    question = Question(
        NAME, f"The units of {found} are the sums of other rows.", "What are they?", CHOICES
    )
    earlier = mapped.earlier.reading.answers.get(NAME) if mapped.earlier else None
    if answers.to(question, earlier or ("leave_out" if is_sure else None)) == "keep":
        return typed
    connection.execute("""
        delete from bad where row_no in (from subtotals);
        delete from typed where row_no in (from subtotals)""")
    note = Note(NoteKind.ROWS_LEFT_OUT, f"Left out as subtotals: {found}.")
    return replace(typed, notes=[*typed.notes, note])


def _find_by_empty_cells(cells: Cells) -> bool:
    """Subtotals often lack a cell that items have, such as the unit, or have one that they lack."""
    marks = [f"{cell} is {state}" for cell in cells.columns for state in ("null", "not null")]
    rows = "listed inner join cells on row_no = cells.rowid"
    sums = sql.listed(f"sum(units) filter ({mark})" for mark in marks)
    total, *marked = sql.row(cells.connection, f"select sum(units), {sums} from {rows}")
    for mark, units in zip(marks, marked, strict=True):
        # Each level of subtotals adds up to what the items do.
        if units and any(units == level * (total - units) for level in range(1, MOST_LEVELS + 1)):
            marked_rows = f"select row_no, units, {mark} as is_marked from {rows}"
            if any(_take_marked(cells.connection, marked_rows, way) for way in (ABOVE, BELOW)):
                return True
    return False


def _take_marked(connection: sql.Connection, rows: str, direction: str) -> bool:
    """Takes the marked rows, if each that has items beside it is their sum."""
    query = f"""
        insert into subtotals
        with groups as (
            select any_value(row_no) filter (is_marked) as subtotal_row_no,
                sum(units) filter (is_marked) as subtotal,
                sum(units) filter (not is_marked) as items,
                count(*) filter (not is_marked and units <> 0) as item_count
            from (
                select *, sum(is_marked::int) over (order by {direction}) as group_no
                from ({rows}))
            group by group_no)
        select subtotal_row_no from groups
        qualify bool_and(items is null or subtotal is not distinct from items) over ()
            and max(item_count) over () > 1"""
    return bool(sql.value(connection, query))


def _find_by_sums(connection: sql.Connection) -> bool:
    """Where the whole list falls into groups that add up. Returns whether chance is ruled out."""
    if sql.value(connection, "select count(*) from listed") > MOST_ROWS_FOLLOWED:
        return False
    products: list[float] = []
    for direction in (ABOVE, BELOW):
        # Within the groups there may be groups again.
        while len(products) < MOST_LEVELS and (product := _take_groups(connection, direction)):
            products.append(product)
        if products:
            return products[0] >= LEAST_PRODUCT_OF_SUMS
    return False


def _take_groups(connection: sql.Connection, direction: str) -> float | None:
    """Takes one level of subtotals, and returns the product of their units."""
    connection.execute(f"""
        create or replace table running as
        select row_no, units, row_number() over down as place, sum(units) over down as so_far,
            count(nullif(units, 0)) over down as items_so_far
        from listed window down as (order by {direction});

        create or replace table groups as
        with recursive possible as materialized (
            select head.row_no, head.units, head.place, ends.place as last_place,
                ends.items_so_far - head.items_so_far as item_count
            from running as head
            inner join (
                select so_far, max(place) as place, max(items_so_far) as items_so_far
                from running group by so_far
            ) as ends on ends.so_far = head.so_far + head.units and ends.place > head.place),
        followed as (
            from possible where place = 1
            union all
            select possible.* from followed
            inner join possible on possible.place = followed.last_place + 1)
        from followed""")
    product: float | None = sql.value(
        connection,
        """select if(
            max(last_place) = (select count(*) from running) and count(*) > 1
                and max(item_count) > 1
                and (select count(distinct nullif(units, 0)) > 1
                    from running anti join groups using (row_no)),
            exp(least(sum(ln(greatest(units, 1))), 100)), null) from groups""",
    )
    if product:
        connection.execute("insert into subtotals select row_no from groups")
    return product
