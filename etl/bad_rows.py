"""Sets bad rows aside with their lines, and words the refusal."""

from etl.reading.cells import Cells
from etl.records import Reading
from warehouse import sql
from workspace.errors import Refused

MOST_LISTED = 10
LONGEST_VALUE_SHOWN = 60
SAME_ORDER = "belongs to an order with a bad row"


def set_aside(cells: Cells, reading: Reading, fields: list[str]) -> int:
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
    names = {name: " + ".join(reading.mapping.get(name, [name])) for name in fields}
    column = " ".join(f"when '{name}' then {sql.literal(names[name])}" for name in fields)
    value = " ".join(f"when '{name}' then shown.{name}" for name in fields)
    connection.execute(f"""
        create or replace table skipped as
        select lines.line, case field {column} end as "column", case field {value} end as "value",
            reason, {sql.listed(f"shown.{name}" for name in fields)}
        from (select distinct on (row_no) * from bad order by row_no, field) as bad
        left join lines using (row_no)
        -- In a row that is too long, an unmapped cell such as an address may have slipped in.
        left join (from mapped where not has_extra_cells) as shown using (row_no)
        order by lines.line;

        delete from typed where row_no in (select row_no from bad)""")
    return int(sql.value(connection, "select count(*) from skipped"))


def refusal(connection: sql.Connection) -> Refused:
    rows = connection.execute(
        f"""select line, "column", left("value", {LONGEST_VALUE_SHOWN}), reason, count(*) over ()
        from skipped where reason <> ? order by line limit {MOST_LISTED}""",
        [SAME_ORDER],
    ).fetchall()
    count = rows[0][-1]
    listed = [
        f"  line {line}, column {column}: {repr(value) if value else 'a value'} {reason}"
        if column
        else f"  line {line} {reason}"
        for line, column, value, reason, _ in rows
    ]
    more = [f"  and {count - len(rows):,} more"] * (count > len(rows))
    return Refused(
        "\n".join(
            [
                f"{count:,} bad row{'s' * (count > 1)}, so nothing was stored:",
                *listed,
                *more,
                "Correct the file, or add --skip-bad-rows to store the rest.",
            ]
        )
    )
