-- One row per order and step that it has more than once.
-- model: per order, stored
-- key: order_key, state
-- needs: src_order_events
with reworked as (
    select order_key, has_outlier_gap from int_order_paths
    inner join int_partition_paths using (client_id, path_key)
    where has_rework
)

select
    order_key,
    int_steps.client_id,
    state,
    min(ordered_on) as ordered_on,
    count(*) - 1 as repeats,
    min(event_at) as first_instant,
    unless_outlier(hours_until(min(event_at), max(event_at)), 24, bool_or(has_outlier_gap))
        as extra_hrs
from int_steps
inner join reworked using (order_key)
group by order_key, int_steps.client_id, state
having count(*) > 1
