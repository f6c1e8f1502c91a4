-- One row per position and day counted: what had sold by then, as far as sales cover it.
-- Counts and sales go on one timeline, so that a single pass gives every window.
-- model: global, stored
-- key: position_key, snapshot_date
-- needs: src_stock_snapshot
with counts as (
    select
        position_key,
        organization_id,
        snapshot_date,
        least(snapshot_date, last_day) as window_end,
        least(window_end - first_day + 1, 28) as days_covered
    from int_counts
    inner join int_sales_spans using (organization_id)
    where is_recent and snapshot_date >= first_day
),

earliest as (
    select
        organization_id,
        min(window_end) - 90 as too_old_day
    from counts
    group by organization_id
),

timeline as (
    select position_key, window_end as on_day, snapshot_date, days_covered
    from counts
    union all by name
    -- Sales before every window matter only for their last day, so they shrink to one row.
    select
        position_key,
        greatest(sold_on, too_old_day) as on_day,
        sum(quantity) as quantity,
        max(if(has_sale, sold_on, null)) as sold_on
    from int_sales_days
    inner join earliest using (organization_id)
    group by all
)

select
    position_key,
    snapshot_date,
    on_day as window_end,
    days_covered,
    max(sold_on) over by_day as last_sold_on,
    sum(quantity) over (by_day range between 6 preceding and current row) as sold_7d,
    sum(quantity) over (by_day range between 27 preceding and current row) as sold_28d,
    sum(quantity) over (by_day range between 29 preceding and current row) as sold_30d,
    sum(quantity) over (by_day range between 89 preceding and current row) as sold_90d
from timeline
window by_day as (partition by position_key order by on_day)
qualify snapshot_date is not null
