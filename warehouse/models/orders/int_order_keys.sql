-- One row per order that has a row in `orders` or an event.
-- order_key stands for (company_id, order_id) within a build, as numbers join and sort faster.
with with_events as (
    select distinct
        company_id,
        order_id
    from src_order_events
)

select
    row_number() over (order by company_id, order_id)::integer as order_key,
    company_id,
    order_id,
    coalesce(src_orders.client_id, 'unknown') as client_id,
    src_orders.arrival is not null as is_in_orders
from src_orders
full join with_events using (company_id, order_id)
