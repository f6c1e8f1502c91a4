-- One row per customer of a client: their first order, and the day on which they next ordered.
-- Cancelled orders do not count. Orders at the same moment are one purchase, which goes by the
-- lowest number.
-- model: global, stored
-- key: order_key
-- needs: src_orders.customer_key
with orders as (
    select order_key, company_id, order_id, client_id, customer_key, placed_at
    from (select order_key, customer_key from stg_orders) as customers
    inner join stg_order_keys using (order_key)
    inner join (select order_key, placed_at, is_cancelled from int_order_stages) as stages
        using (order_key)
    where customer_key is not null and is_cancelled is not true
),

beginnings as (
    select client_id, customer_key, min(placed_at) as first_at
    from orders
    group by client_id, customer_key
)

select
    arg_min(order_key, (length(order_id), order_id, company_id)) filter (
        placed_at is not distinct from first_at
    ) as order_key,
    (min(placed_at) filter (placed_at > first_at))::date as next_order_on
from orders
inner join beginnings using (client_id, customer_key)
group by client_id, customer_key
order by order_key
