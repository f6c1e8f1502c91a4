-- One row per order in `orders`: the fields that are its own, with times as instants.
-- model: per order, stored, compared
-- key: order_key
with own as (
    select
        * replace (
            of_order(order_status, order_status_import, order_status_lines_import) as order_status,
            of_order(promised_date, promised_date_import, promised_date_lines_import)
                as promised_date,
            of_order(
                promised_delivery_date, promised_delivery_date_import,
                promised_delivery_date_lines_import
            ) as promised_delivery_date,
            of_order(ship_within_days, ship_within_days_import, ship_within_days_lines_import)
                as ship_within_days,
            of_order(
                deliver_within_days, deliver_within_days_import, deliver_within_days_lines_import
            ) as deliver_within_days,
            of_order(needs_shipping, needs_shipping_import, needs_shipping_lines_import)
                as needs_shipping,
            of_order(ship_date, ship_date_import, ship_date_lines_import) as ship_date,
            of_order(delivered_date, delivered_date_import, delivered_date_lines_import)
                as delivered_date,
            of_order(put_away_at, put_away_at_import, put_away_at_lines_import) as put_away_at,
            of_order(cancelled_at, cancelled_at_import, cancelled_at_lines_import) as cancelled_at,
            of_order(is_on_time, is_on_time_import, is_on_time_lines_import) as is_on_time,
            of_order(is_in_full, is_in_full_import, is_in_full_lines_import) as is_in_full,
            of_order(is_otif, is_otif_import, is_otif_lines_import) as is_otif
        )
    from src_orders
),

by_status as (
    select * exclude (company_id, order_id, is_line) from stg_status_dates
    where not is_line
)

select
    order_key, company_id, stg_order_keys.client_id, client_key, site_id, consignee_id, carrier,
    service_level, order_type, temp_class, dest_region, order_status, miss_reason,
    if(order_status is null, null, coalesce(own.status_meaning, stg_words.meaning))
        as status_meaning,
    coalesce(instant(order_date), by_status.placed_at) as order_date,
    instant(promised_date) as promised_date,
    instant(promised_delivery_date) as promised_delivery_date,
    instant(first_promised_date) as first_promised_date,
    instant(first_promised_delivery_date) as first_promised_delivery_date,
    ship_within_days, deliver_within_days, needs_shipping,
    coalesce(instant(own.picked_at), by_status.picked_at) as picked_at,
    coalesce(instant(own.packed_at), by_status.packed_at) as packed_at,
    coalesce(instant(ship_date), by_status.shipped_at) as ship_date,
    coalesce(instant(delivered_date), by_status.delivered_at) as delivered_date,
    instant(put_away_at) as put_away_at,
    status_date_import is not null as has_status_date_column,
    cancelled_at is not null as has_cancelled_at,
    upper(currency) as currency,
    order_value, refunded_amount, discount_code, discount_amount, is_on_time, is_in_full, is_otif,
    tax_amount, shipping_amount, customer_key,
    if(
        if(order_value is null, is_tax_in_lines, value_includes in ('both', 'tax')),
        coalesce(tax_amount, 0), 0
    ) + if(
        if(order_value is null, is_shipping_in_lines, value_includes in ('both', 'shipping')),
        coalesce(shipping_amount, 0), 0
    ) as tax_and_shipping_in_value,
    ship_date_import is not null as has_ship_column,
    delivered_date_import is not null as has_delivered_column,
    coalesce(is_in_full_import, is_otif_import) is not null as has_in_full_column,
    order_status is not null
    and order_status_import in (
        select import_no from stg_import_words
        where is_open_list
    ) as is_in_open_list
from own
inner join stg_order_keys using (company_id, order_id)
left join stg_words on order_status = stg_words.spelling
left join by_status on own.arrival = by_status.arrival and order_status is not null
