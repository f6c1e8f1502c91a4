-- One row per such order and column that might tell slow orders from quick ones, with its value.
-- model: global, stored
-- key: order_key, trait
-- needs: int_pending_goals
with orders as (
    select
        order_key, client_id, site_id, supplier_id, carrier, service_level, order_type, dest_region
    from mart_order_dimensions
    semi join int_risk_waits using (order_key)
),

with_kept as (
    select
        order_key,
        coalesce(columns(* exclude (order_key, kept_)), 'unknown')
    from orders
    left join (select * exclude (client_id) from mart_order_kept) as kept using (order_key)
)

select
    order_key,
    trait,
    trait_value
from with_kept unpivot (trait_value for trait in (columns(* exclude (order_key))))
