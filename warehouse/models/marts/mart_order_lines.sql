-- One row per line, with its order's number and local times.
-- model: per order, view
-- key: none
select
    order_key,
    company_id,
    order_id,
    line_id,
    variant_id,
    units_ordered,
    units_picked,
    line_value::decimal(18, 2) as line_value,
    promised_date::timestamp as promised_date,
    promised_delivery_date::timestamp as promised_delivery_date,
    ship_date::timestamp as ship_date,
    delivered_date::timestamp as delivered_date,
    is_cancelled
from stg_lines
inner join stg_order_keys using (order_key)
