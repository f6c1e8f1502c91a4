-- One row per line, with its order's number and local times.
-- model: per order, view
-- key: none
select
    lines.order_key,
    company_id,
    order_id,
    line_id,
    lines.variant_id,
    units_ordered,
    units_picked,
    line_value::decimal(18, 2) as line_value,
    promised_date::timestamp as promised_date,
    promised_delivery_date::timestamp as promised_delivery_date,
    ship_date::timestamp as ship_date,
    delivered_date::timestamp as delivered_date,
    is_cancelled,
    product_name,
    line_outcome,
    lines.client_id,
    columns('^kept_')
from mart_lines as lines
inner join stg_order_keys using (order_key)
left join (select client_id, variant_id, product_name from mart_line_products) as products
    on lines.client_id = products.client_id and lines.variant_id = products.variant_id
