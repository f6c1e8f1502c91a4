-- How long orders wait for each step, and how long the work in it takes. Notes are no steps.
select
    segment,
    state,
    count(*) as times,
    count(distinct order_key) as orders,
    median(wait_hrs) as median_wait_hrs,
    sum(wait_hrs) as total_wait_hrs,
    median(work_hrs) as median_work_hrs,
    sum(work_hrs) as total_work_hrs,
    pct(
        coalesce(total_wait_hrs, 0) + coalesce(total_work_hrs, 0),
        sum(coalesce(total_wait_hrs, 0) + coalesce(total_work_hrs, 0))
            over (partition by outer_segment)
    ) as share_of_time_pct,
    rate(nullif(origin, 'Unknown') = 'Manual') as manual_pct,
    count(wait_hrs) as waits,
    count(*) filter (overlaps_previous) as overlapping_times
from selected
group by segment, outer_segment, state
