-- The sequences of steps that orders take, without notes. The time is from first start to last end.
with by_path as (
    select
        segment,
        outer_segment,
        path_id,
        any_value(path) as written,
        count(*) as orders,
        median(end_to_end_hrs) as median_hrs,
        on_time_rate(outcome) as on_time_pct,
        any_value(steps) as steps,
        count(*) filter (is_judged(outcome)) as judged_orders
    from selected
    group by segment, outer_segment, path_id
)

select
    segment,
    written as path,
    orders,
    pct(orders, sum(orders) over (partition by outer_segment)) as share_pct,
    median_hrs,
    on_time_pct,
    judged_orders,
    steps,
    path_id
from by_path
