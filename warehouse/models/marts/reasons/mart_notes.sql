-- One row per thing that somebody changed on an order: its reason, note, owner or snooze.
-- model: per order, view
-- key: order_key, change_no, noted_field
select
    orders.order_key,
    orders.company_id,
    orders.order_id,
    orders.client_id,
    noted.noted_at::timestamp as noted_at,
    noted.noted_by,
    noted.noted_field,
    nullif(noted.noted_value, '') as noted_value,
    noted.change_no
from stg_order_keys as orders
inner join noted_changes as noted
    on orders.order_id = noted.order_id and is_noted_on(noted, orders)
