-- warning: The latest stock count is old, so the stock lists may be out of date
-- needs: src_stock_snapshot
with counts as (
    select
        organization_id,
        snapshot_date,
        snapshot_date - lag(snapshot_date) over in_turn as gap_days
    from int_stock_days
    window in_turn as (partition by organization_id order by snapshot_date)
    qualify count(*) over (in_turn rows between current row and unbounded following) <= 5
)

-- Unless a setting says otherwise, a count may be a day older than the usual gap between the last
-- five. That gap is a week at most, and a week where there is only one count.
select
    concat_ws(' for ', 'the count of ' || max(snapshot_date), nullif(organization_id, 'default'))
        as example
from counts
cross join set_stock
cross join today
group by organization_id, stock_fresh_days, today.today
having
    today.today - max(snapshot_date)
    > coalesce(stock_fresh_days, least(quantile_disc(gap_days, 0.5), 7) + 1)
