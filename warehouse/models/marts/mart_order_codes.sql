-- One row per order and code, with the order's number and value.
-- model: per order, view
-- key: order_key, code
select
    order_key,
    company_id,
    order_id,
    order_date::date as ordered_on,
    code,
    coalesce(channel, 'Unmapped') as code_channel,
    vendor,
    int_coded_orders.discount_amount::decimal(18, 2) as discount_amount,
    order_value,
    currency,
    outcome
from int_coded_orders
inner join stg_order_keys using (order_key)
inner join int_order_verdicts using (order_key)
