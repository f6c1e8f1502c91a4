-- One row per line of an order in `orders`. Its dates and flags are only those that are its own.
with orders as (
    select
        int_order_keys.order_key,
        int_order_keys.client_id,
        int_order_keys.client_key,
        src_orders.* exclude (client_id)
    from src_orders
    inner join int_order_keys using (company_id, order_id)
),

own as (
    select
        orders.order_key,
        orders.client_id,
        orders.client_key,
        lines.* exclude (
            order_status, promised_date, promised_delivery_date, ship_date, delivered_date,
            is_on_time, is_in_full, is_otif
        ),
        of_line(
            lines.order_status, lines.order_status_import,
            orders.order_status, orders.order_status_import, orders.order_status_lines_import
        ) as order_status,
        of_line(
            lines.promised_date, lines.promised_date_import,
            orders.promised_date, orders.promised_date_import, orders.promised_date_lines_import
        ) as promised_date,
        of_line(
            lines.promised_delivery_date, lines.promised_delivery_date_import,
            orders.promised_delivery_date, orders.promised_delivery_date_import,
            orders.promised_delivery_date_lines_import
        ) as promised_delivery_date,
        of_line(
            lines.ship_date, lines.ship_date_import,
            orders.ship_date, orders.ship_date_import, orders.ship_date_lines_import
        ) as ship_date,
        of_line(
            lines.delivered_date, lines.delivered_date_import,
            orders.delivered_date, orders.delivered_date_import, orders.delivered_date_lines_import
        ) as delivered_date,
        of_line(
            lines.is_on_time, lines.is_on_time_import,
            orders.is_on_time, orders.is_on_time_import, orders.is_on_time_lines_import
        ) as is_on_time,
        of_line(
            lines.is_in_full, lines.is_in_full_import,
            orders.is_in_full, orders.is_in_full_import, orders.is_in_full_lines_import
        ) as is_in_full,
        of_line(
            lines.is_otif, lines.is_otif_import,
            orders.is_otif, orders.is_otif_import, orders.is_otif_lines_import
        ) as is_otif,
        lines.order_status as written_status,
        of_line(
            null, lines.cancelled_at_import,
            orders.cancelled_at, orders.cancelled_at_import, orders.cancelled_at_lines_import
        ) is not null as was_cancelled_with_order,
        if(
            orders.first_promised_date_import < lines.first_promised_date_import,
            orders.first_promised_date, lines.first_promised_date
        ) as first_ship_promise,
        if(
            orders.first_promised_delivery_date_import < lines.first_promised_delivery_date_import,
            orders.first_promised_delivery_date, lines.first_promised_delivery_date
        ) as first_delivery_promise
    from src_order_lines as lines
    inner join orders using (company_id, order_id)
)

select
    order_key, client_id, client_key, line_id, variant_id, units_ordered, units_picked, is_accurate,
    pick_time_sec, is_on_time, is_in_full, is_otif,
    upper(currency) as currency,
    coalesce(line_value, try_cast(units_ordered * unit_price as decimal(18, 6))) as line_value,
    order_status as line_status,
    day_or_instant(promised_date) as promised_date,
    day_or_instant(promised_delivery_date) as promised_delivery_date,
    instant(ship_date) as ship_date,
    instant(delivered_date) as delivered_date,
    promised_day(first_ship_promise) as first_promised_day,
    promised_day(first_delivery_promise) as first_promised_delivery_day,
    ship_date_import is not null as has_ship_column,
    delivered_date_import is not null as has_delivered_column,
    units_picked_import is not null as has_picked_column,
    coalesce(is_in_full_import, is_otif_import) is not null as has_in_full_column,
    [(arrival >> 32)::integer, last_import, ship_date_import, delivered_date_import] as imports,
    order_status is not null
    and (int_words.is_open or order_status_import in (
        select import_no from int_open_lists
        where is_open_list
    )) as is_open,
    if(order_status is null, null, int_words.stage_no) as status_stage_no,
    cancelled_at is not null or was_cancelled_with_order
    or coalesce(int_words.is_cancelled, false) as is_cancelled
from own
-- A status for the whole order says how far it has come, but brings no cancelled line back.
left join int_words on coalesce(order_status, written_status) = int_words.spelling
