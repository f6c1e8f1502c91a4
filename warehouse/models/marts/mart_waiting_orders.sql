-- One row per order that is waiting now.
-- model: per order, view
-- key: order_key
select
    order_key,
    dimensions.company_id,
    dimensions.order_id,
    dimensions.client_name,
    dimensions.site_name,
    dimensions.carrier,
    stage_name(stage_no) as stage,
    stage_instant::timestamp as waiting_since,
    hours_so_far(stage_instant, now_at, has_outlier_date) as age_hrs,
    is_overdue,
    stage_instant
from int_waiting_orders
inner join mart_open_dimensions as dimensions using (order_key)
inner join int_client_now using (client_key)
