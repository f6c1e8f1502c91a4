"""SQL for the deliveries of a line that come in several files.

A line that was sent in several deliveries has them in the column `deliveries`. Any other is its own
one delivery.
"""

from collections.abc import Collection

from warehouse.metrics.dimensions import UNKNOWN

TYPE = "struct(sent_at timestamp, units double)[]"
DATES = ("ship_date", "delivered_date", "status_date")
# These say how far a line has come, and so are those of its last delivery.
OF_THE_LAST_DELIVERY = (
    "ship_date",
    "delivered_date",
    "put_away_at",
    "order_status",
    "status_meaning",
)


def sent_at(fields: Collection[str], table: str) -> str:
    dates = [f"{table}.{name}.wall" for name in DATES if name in fields]
    return f"coalesce({', '.join([*dates, 'null::timestamp'])})"


def is_value_of_delivery(table: str) -> str:
    """Whether a row's value is that of its own units. Two equal halves have equal values too."""
    return f"abs({table}.line_value - {table}.unit_price * {table}.units_picked) < 0.01"


def paired(old: str, new: str) -> str:
    """Each new line, with the stored line that it is as `stored`.

    `other_deliveries` are the stored deliveries that the new line does not repeat.
    """
    is_running_total = """new.units_picked >= new.units_ordered or (
        new.units_picked >= old.units_picked
        and new.units_picked + old.units_picked > new.units_ordered + 0.01)"""
    not_repeated = """list_filter(
        old.own_deliveries, lambda delivery: not list_contains(new.own_deliveries, delivery))"""
    return f"""
        select new.*, old as stored, old.arrival as partner,
            if({is_running_total}, [], {not_repeated}) as other_deliveries
        from ({_with_deliveries(new)}) as new
        left join ({_with_deliveries(old)}) as old
            on new.company_id = old.company_id and new.order_id = old.order_id
            and new.line_key = old.line_key
            and ((new.is_only_one and old.is_only_one)
                or new.twin_key is not distinct from old.twin_key)"""


def _with_deliveries(lines: str) -> str:
    """Gives each line its deliveries, and the keys by which it is paired.

    A line without a number goes by its product and units, and among twins by its promises.
    """
    same_line = "company_id, order_id, line_key"
    promises = "promised_date, promised_delivery_date"
    one_delivery = f"struct_pack(sent_at := {sent_at(DATES, 'lines')}, units := units_picked)"
    return f"""
        select *, count(*) over (partition by {same_line}) = 1 as is_only_one,
            ({promises}, row_number() over (partition by {same_line}, {promises} order by arrival))
                as twin_key
        from (
            select *,
                coalesce(line_id, to_json([variant_id, units_ordered::varchar])::varchar)
                    as line_key,
                list_filter(
                    coalesce(deliveries, [{one_delivery}]),
                    lambda delivery: delivery.units > 0 and delivery.sent_at is not null)
                        as own_deliveries,
                [delivery.sent_at for delivery in own_deliveries] as delivery_times
            from ({lines}) as lines)"""


def added_up(old: str, new: str, amounts: Collection[str] = ()) -> str:
    """The new lines with the stored deliveries added, and the stored line as `partner`.

    `amounts` are the user's own that both have. The earlier deliveries keep their entries in them.
    """
    with_earlier_entries = "".join(
        f""", if(adds and stored.{name} <> '{UNKNOWN}',
            concat(stored.{name}, nullif({name}, '{UNKNOWN}')), {name}) as {name}"""
        for name in amounts
    )
    of_last_delivery = ", ".join(
        f"if(is_stored_last, stored.{name}, {name}) as {name}" for name in OF_THE_LAST_DELIVERY
    )
    # A value that is the same in both files is the whole line's.
    values_add_up = f"""other_deliveries = stored.own_deliveries
        and (line_value <> stored.line_value or {is_value_of_delivery("lines")})"""
    return f"""
        select * replace (
            if(adds, coalesce(units_picked, 0) + list_sum([delivery.units for delivery in
                other_deliveries]),
                units_picked) as units_picked,
            if(adds, list_concat(other_deliveries, own_deliveries), deliveries) as deliveries,
            if(adds and {values_add_up}, line_value + stored.line_value, line_value)::decimal(18, 6)
                as line_value,
            {of_last_delivery} {with_earlier_entries})
        from (
            select *, coalesce(len(other_deliveries) > 0, false) as adds,
                adds and list_max([delivery.sent_at for delivery in other_deliveries])
                    > coalesce(list_max(delivery_times), '-infinity') as is_stored_last
            from ({paired(old, new)})) as lines"""
