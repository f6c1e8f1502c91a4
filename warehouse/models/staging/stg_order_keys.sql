-- One row per order that has a row in `orders` or an event.
-- order_key stands for (company_id, order_id) within a build, as numbers join and sort faster.
-- client_key stands for a client within a company. Orders without one count as one client.
-- model: global, stored
-- key: order_key
with with_events as (
    select distinct
        company_id,
        order_id
    from src_order_events
),

orders as materialized (
    select
        company_id,
        order_id,
        coalesce(src_orders.client_id, 'unknown') as client_id,
        coalesce(src_orders.client_id = first_client_id, true) as is_first_client,
        src_orders.arrival is not null as is_in_orders
    from src_orders
    full join with_events using (company_id, order_id)
),

clients as (
    select
        company_id,
        client_id,
        dense_rank() over (order by home_company(company_id, client_id), client_id) as client_key
    from (select distinct company_id, client_id from orders) as with_orders
)

select
    row_number() over (order by company_id, order_id)::integer as order_key,
    company_id,
    order_id,
    client_id,
    client_key::integer as client_key,
    is_first_client,
    is_in_orders
from orders
inner join clients using (company_id, client_id)
