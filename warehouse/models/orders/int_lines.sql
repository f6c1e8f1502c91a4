-- One row per line of an order in `orders`. Its dates are only those that are its own.
with lines as (
    select
        orders.order_key,
        orders.client_id,
        lines.line_id,
        lines.variant_id,
        lines.units_ordered,
        lines.units_picked,
        lines.is_accurate,
        lines.pick_time_sec,
        coalesce(
            lines.line_value::double, lines.units_ordered * lines.unit_price
        )::decimal(38, 4) as line_value,
        unless_replaced(
            lines.order_status, lines.order_status_import,
            orders.order_status, orders.order_status_import
        ) as line_status,
        unless_replaced(
            day_or_instant(lines.promised_date), lines.promised_date_import,
            orders.promised_date, orders.promised_date_import
        ) as promised_date,
        unless_replaced(
            day_or_instant(lines.promised_delivery_date), lines.promised_delivery_date_import,
            orders.promised_delivery_date, orders.promised_delivery_date_import
        ) as promised_delivery_date,
        unless_replaced(
            instant(lines.ship_date), lines.ship_date_import,
            orders.ship_date, orders.ship_date_import
        ) as ship_date,
        unless_replaced(
            instant(lines.delivered_date), lines.delivered_date_import,
            orders.delivered_date, orders.delivered_date_import
        ) as delivered_date,
        local_day(lines.first_promised_date) as first_promised_day,
        local_day(lines.first_promised_delivery_date) as first_promised_delivery_day,
        lines.ship_date_import is not null as has_ship_column,
        lines.delivered_date_import is not null as has_delivered_column,
        lines.order_status as written_status,
        lines.cancelled_at is not null as has_cancelled_at
    from src_order_lines as lines
    inner join int_order_keys using (company_id, order_id)
    inner join int_order_fields as orders on int_order_keys.order_key = orders.order_key
)

select
    lines.* exclude (written_status, has_cancelled_at),
    if(lines.line_status is null, null, int_words.stage_no) as status_stage_no,
    lines.has_cancelled_at or coalesce(int_words.is_cancelled, false) as is_cancelled
from lines
left join int_words on lines.written_status = int_words.spelling
