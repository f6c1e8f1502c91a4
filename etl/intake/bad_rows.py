"""Sets bad rows aside with their lines, or refuses the file for them."""

from etl.intake import customer_keys
from etl.intake.stages import Rows, Typed
from etl.problems import Action, BadRow, FileRefused, Problem, Remedy
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import LaterFile
from workspace.errors import Refused
from workspace.plurals import counted

MOST_LISTED = 10
LONGEST_VALUE_SHOWN = 60
SAME_ORDER = "belongs to an order with a bad row"


def set_aside(cells: Cells, typed: Typed, skip_bad_rows: bool) -> Rows:
    # The view `texts` has the fields under the dataset's own names.
    fields = list(map(typed.dataset.own_name, typed.fields))
    skipped = _move_to_skipped(cells, typed.import_config, fields)
    count = sql.value(cells.connection, "select count(*) from typed")
    # A pull may hold nothing, or only the one row that has changed.
    may_be_empty = cells.pull is not None
    if skipped and not count and not (may_be_empty and skip_bad_rows):
        raise _refusal(cells, "and no other row is left", typed.remedies)
    if skipped and not skip_bad_rows:
        remedies = (*typed.remedies, Remedy(Action.SKIP_BAD_ROWS))
        raise _refusal(cells, "so nothing was stored", remedies)
    is_list = typed.dataset.later is LaterFile.IS_THE_LIST
    if not (count or may_be_empty or is_list or typed.return_fields):
        raise Refused("The file has a header but no rows.")
    return Rows(typed.fields, typed.import_config, typed.warnings, typed.remedies, count, skipped)


def _move_to_skipped(cells: Cells, import_config: ImportConfig, fields: list[str]) -> int:
    """Moves bad rows, and the other rows of their orders, from `typed` to `skipped`."""
    connection = cells.connection
    if not sql.value(connection, "select count(*) from bad"):
        return 0
    if "order_id" in fields:
        connection.execute(
            """insert into bad select row_no, '', ? from typed
            semi join (from typed semi join bad using (row_no)) as spoilt
                using (company_id, order_id)
            where row_no not in (select row_no from bad)""",
            [SAME_ORDER],
        )
    cells.number_lines()
    names = {name: " + ".join(import_config.mapping.get(name, [name])) for name in fields}
    column = " ".join(f"when '{name}' then {sql.literal(names[name])}" for name in fields)
    value = " ".join(f"when '{name}' then shown.{name}" for name in fields)
    connection.execute(f"""
        create or replace table skipped as
        select lines.line, case field {column} end as "column", case field {value} end as "value",
            reason, {sql.listed(f"shown.{name}" for name in fields)}
        from (select distinct on (row_no) * from bad order by row_no, field) as bad
        left join lines on lines.row_no = {cells.source_row_no("bad.row_no")}
        -- In a row that is too long, an unmapped cell such as an address may have slipped in.
        left join (from texts where not has_extra_cells) as shown on bad.row_no = shown.row_no
        order by lines.line;

        delete from typed where row_no in (select row_no from bad)""")
    customer_keys.hide_in_skipped(cells, import_config)
    return int(sql.value(connection, "select count(*) from skipped"))


def _refusal(cells: Cells, outcome: str, remedies: tuple[Remedy, ...]) -> FileRefused:
    connection, why = cells.connection, "reason"
    # A row's place in a query's result cannot be looked up.
    ids = [
        name for name in ("order_id", "variant_id") if name in connection.table("skipped").columns
    ]
    if cells.pull and ids:
        why = f"concat(reason, ' (in ' || left({ids[0]}, {LONGEST_VALUE_SHOWN}) || ')')"
    rows = connection.execute(
        f"""select line, "column", left("value", {LONGEST_VALUE_SHOWN}), {why}, count(*) over ()
        from skipped where reason <> ? order by line limit {MOST_LISTED}""",
        [SAME_ORDER],
    ).fetchall()
    count = rows[0][-1]
    listed = tuple(BadRow(*row[:-1]) for row in rows)
    facts = f"{counted(count, 'bad row')}, {outcome}:"
    return FileRefused(Problem(facts, remedies, bad_rows=listed, more_bad_rows=count - len(rows)))
