-- One row per line of an order in `orders`, as written. A field that can be the order's or the
-- line's is filled only where it is the line's; `of_line` in macros/3_merged_rows.sql has the rule.
-- model: per order, view
-- key: arrival
with orders as (
    select
        stg_order_keys.order_key,
        stg_order_keys.client_id,
        stg_order_keys.client_key,
        stg_order_keys.terms_key,
        src_orders.* exclude (client_id)
    from src_orders
    inner join stg_order_keys using (company_id, order_id)
),

lines as not materialized (
    select * from src_order_lines
    anti join stg_received_lines using (arrival)
    union all by name
    select * from stg_received_lines
)

select
    orders.order_key,
    orders.client_id,
    orders.client_key,
    orders.terms_key,
    lines.* exclude (
        order_status, promised_date, promised_delivery_date, ship_date, delivered_date,
        ship_within_days, deliver_within_days, is_on_time, is_in_full, is_otif, needs_shipping,
        put_away_at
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
        lines.ship_within_days, lines.ship_within_days_import, orders.ship_within_days,
        orders.ship_within_days_import, orders.ship_within_days_lines_import
    ) as ship_within_days,
    of_line(
        lines.deliver_within_days, lines.deliver_within_days_import, orders.deliver_within_days,
        orders.deliver_within_days_import, orders.deliver_within_days_lines_import
    ) as deliver_within_days,
    of_line(
        lines.needs_shipping, lines.needs_shipping_import, orders.needs_shipping,
        orders.needs_shipping_import, orders.needs_shipping_lines_import
    ) as needs_shipping,
    of_line(
        lines.ship_date, lines.ship_date_import,
        orders.ship_date, orders.ship_date_import, orders.ship_date_lines_import
    ) as ship_date,
    of_line(
        lines.delivered_date, lines.delivered_date_import,
        orders.delivered_date, orders.delivered_date_import, orders.delivered_date_lines_import
    ) as delivered_date,
    of_line(
        lines.put_away_at, lines.put_away_at_import,
        orders.put_away_at, orders.put_away_at_import, orders.put_away_at_lines_import
    ) as put_away_at,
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
    coalesce(lines.ship_date, lines.delivered_date, orders.ship_date, orders.delivered_date)
    is not null as has_left,
    lines.order_status as written_status,
    orders.status_meaning as order_status_meaning,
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
from lines
inner join orders using (company_id, order_id)
