-- One row per order with events: what kind they are, and the day of the last.
-- model: per order, view
-- key: order_key
select
    order_key,
    has_activities,
    last_event_day,
    last_stage_no >= stage_number('shipped') as can_ship
from int_order_events
inner join stg_client_stages using (client_key)
