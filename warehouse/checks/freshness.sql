-- warning: The latest stock count is old, so the stock lists may be out of date
-- needs: src_stock_snapshot
select
    concat_ws(' for ', 'the count of ' || max(snapshot_date), nullif(organization_id, 'default'))
        as example
from int_stock_days
cross join set_stock
cross join today
group by organization_id, stock_fresh_days, today.today
having today.today - max(snapshot_date) > stock_fresh_days
