-- One row per leg of an order, and one without an end for the leg in which it is waiting now.
-- model: per order, view
-- key: order_key, from_stage
with legs as (
    select order_key, from_stage, to_stage, started_on, hours from mart_legs
    union all
    select
        order_key,
        stage as from_stage,
        null as to_stage,
        waiting_since::date as started_on,
        age_hrs as hours
    from mart_waiting_orders
    where age_hrs is not null
)

select legs.*, company_id, order_id, client_id
from legs
inner join stg_order_keys using (order_key)
