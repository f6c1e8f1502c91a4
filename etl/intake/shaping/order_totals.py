"""An order's own row among its lines: it has no product, and their sums or no figures at all."""

from dataclasses import replace

from etl.intake.stages import Typed
from etl.problems import FileWarning, WarningKind
from warehouse import sql
from warehouse.catalogue.datasets import LINE_FIELDS
from workspace.plurals import counted

SUMMED = ("line_value", "units_ordered", "units_picked")


def leave_out(connection: sql.Connection, typed: Typed) -> Typed:
    summed = [name for name in SUMMED if name in typed.fields]
    if not (summed and {"order_id", "variant_id"} <= set(typed.fields)):
        return typed
    count = _find(connection, typed.fields, summed)
    if not count:
        return typed
    _pass_on_to_lines(connection, typed)
    connection.execute("delete from typed where row_no in (select row_no from own_rows)")
    facts = f"Left out as the total of its order's lines: {counted(count, 'row')}."
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.ROWS_LEFT_OUT, facts)])


def _find(connection: sql.Connection, fields: list[str], summed: list[str]) -> int:
    """Makes the table `own_rows`, and counts them."""
    if not sql.value(connection, "select exists (from typed where variant_id is null)"):
        return 0
    value = "line_value" if "line_value" in summed else "null"
    of_a_line = [name for name in LINE_FIELDS if name in fields and name not in summed]
    has_no_more = [f"coalesce({name} = sums.{name}, {name} is null)" for name in summed]
    has_no_more += [f"{name} is null" for name in of_a_line]
    sums = sql.listed(f"{name} := sum({name})" for name in summed)
    query = f"""
        create or replace table own_rows as
        with unnamed as (from typed where variant_id is null and problem is null),
        compared as (
            select *, {value} is not null as has_value,
                if(has_value, abs({value} - sums.{summed[0]}) < 0.01, {sql.all_of(has_no_more)})
                    as fits
            from unnamed inner join (
                select company_id, order_id, struct_pack({sums}) as sums, count(*) as line_count
                from typed semi join unnamed using (company_id, order_id)
                where variant_id is not null group by all
            ) using (company_id, order_id))
        from compared window alike as (partition by has_value)
        qualify fits and if(
            has_value,
            -- Freight can equal the goods by chance, but not on most orders that have it.
            avg(fits::int) over alike > 0.5,
            -- Units are equal more often, so most of the file's orders must have such a row.
            max(line_count) filter (fits) over alike > 1 and sum(fits::int) over alike
                > (select count(distinct (company_id, order_id)) from typed) / 2)"""
    return int(sql.value(connection, query))


def _pass_on_to_lines(connection: sql.Connection, typed: Typed) -> None:
    """Gives the lines what only their order's own row says, such as its client."""
    names = [name for name in typed.fields if name not in LINE_FIELDS]
    names += typed.import_config.kept_columns
    filled = sql.row(
        connection,
        f"""select {sql.listed(f"count({name})" for name in names)} from typed
        semi join own_rows using (company_id, order_id) where variant_id is not null""",
    )
    if empty := [name for name, rows in zip(names, filled, strict=True) if not rows]:
        connection.execute(f"""
            update typed set {sql.listed(f"{name} = own_rows.{name}" for name in empty)}
            from own_rows
            where typed.company_id = own_rows.company_id and typed.order_id = own_rows.order_id
                and typed.variant_id is not null""")
