"""Rows that are deliveries of one line, and the one line that they make."""

from collections.abc import Collection

from etl import systems
from etl.store import amount_entries, deliveries
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import DAY_COUNTS, PRODUCT_AMOUNTS, PROMISES

# The deliveries of a line agree in these, whether or not it has a number.
OF_THE_WHOLE_LINE = ("variant_id", "units_ordered")
# Of what was ordered. Goods that are weighed or made to order often come a little over.
MOST_SENT = 1.05


def can_have_split_lines(header: list[str], fields: Collection[str]) -> bool:
    """Whether a file can have several deliveries of one line.

    Without units sent or a date, nothing would tell two deliveries from a contradiction.
    """
    if systems.has_dates_by_order(header):
        return False
    is_dated = any(name in fields for name in deliveries.DATES)
    return "units_picked" in fields or (is_dated and {"line_id", "units_ordered"} <= set(fields))


def is_delivery_within_order(fields: Collection[str], same_line: str) -> str:
    """SQL for whether a row sends something, and its line's rows together do not send too much."""
    if not {"units_ordered", "units_picked"} <= set(fields):
        return "false"
    sent = f"sum(units_picked) over {same_line}"
    return f"(units_picked > 0 and {sent} <= {MOST_SENT} * units_ordered)"


def find(connection: sql.Connection, fields: Collection[str]) -> int:
    """Makes the table `split_rows (row_no, line_no)` from `typed`, and counts the lines in it."""

    def column(name: str) -> str:
        return name if name in fields else "null"

    alike = (*OF_THE_WHOLE_LINE, *PROMISES, *DAY_COUNTS, *PRODUCT_AMOUNTS)
    line_id, sent = column("line_id"), f"sum({column('units_picked')}) over same_line"
    key = sql.listed(
        ["company_id", "order_id", f"{line_id}::varchar"]
        + [f"if({line_id} is null, {name}, null)" for name in alike if name in fields]
    )
    # Equal rows that have sent nothing, or more than was ordered, are lines of their own.
    is_unnumbered_delivery = f"""{column("variant_id")} is not null and {sent} > 0
        and {sent} <= {MOST_SENT} * {column("units_ordered")}"""
    connection.execute(f"""
        create or replace table split_rows as
        with suspects as (
            select key_hash from (select hash({key}) as key_hash from typed)
            qualify key_hash = lag(key_hash) over (order by key_hash))
        select row_no, min(row_no) over same_line as line_no
        from typed where hash({key}) in (from suspects)
        window same_line as (partition by {key})
        qualify count(*) over same_line > 1
            and ({line_id} is not null or ({is_unnumbered_delivery}))""")
    return int(sql.value(connection, "select count(distinct line_no) from split_rows"))


def whole_lines(line_fields: list[str]) -> str:
    """SQL for the lines of `typed`, each once."""
    sends = "coalesce(units_picked > 0, false)" if "units_picked" in line_fields else "true"
    combined = sql.listed(f"{_combined(name, line_fields)} as {name}" for name in line_fields)
    sent_at = deliveries.sent_at(line_fields, "typed")
    units = "units_picked" if "units_picked" in line_fields else "null::double"
    return f"""
        select row_no, {sql.listed(line_fields)} from typed anti join split_rows using (row_no)
        union all by name
        select line_no as row_no, {combined},
            list(struct_pack(sent_at, units) order by lateness) filter (units > 0) as deliveries
        from (
            select typed.*, line_no, {sent_at} as sent_at, {units} as units,
                {sends} or not bool_or({sends}) over (partition by line_no) as counts,
                (counts, coalesce(sent_at, 'infinity'), row_no) as lateness
            from typed inner join split_rows using (row_no)) as delivery
        group by line_no"""


def _combined(name: str, fields: Collection[str]) -> str:
    value = f"delivery.{name}"
    if kept.is_amount(name):
        return amount_entries.joined(value)
    match name:
        case "units_picked" | "pick_time_sec":
            return f"sum({value})"
        case "is_accurate" | "is_on_time":
            return f"bool_and({value}) filter (counts)"
        case "ship_date" | "delivered_date" | "put_away_at":
            last = f"arg_max({value}, instant({value})) filter (counts)"
            return f"if(bool_or(counts and {value} is null), null, {last})"
        case "line_value":
            is_repeated = f"min({value}) = max({value})"
            if "unit_price" in fields and "units_picked" in fields:
                is_repeated += (
                    f" and bool_and({deliveries.is_value_of_delivery('delivery')}) is not true"
                )
            return f"if({is_repeated}, min({value}), sum({value}))::decimal(18, 6)"
        case "cancelled_at":
            return f"arg_max_null({value}, lateness)"
    return f"arg_max({value}, lateness)"
