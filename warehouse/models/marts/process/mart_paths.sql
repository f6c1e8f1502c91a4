-- One row per order with steps: its path, and the time from its first start to its last end.
-- model: per order, view
-- key: order_key
select
    order_key,
    ordered_on,
    path_id,
    path,
    steps,
    has_rework,
    if(has_outlier_gap, null, hours_until(began_at, ended_at)) as end_to_end_hrs,
    began_at as began_instant
from int_order_paths
inner join int_paths using (client_id, path_key)
