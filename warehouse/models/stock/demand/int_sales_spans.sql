-- One row per organization with sales: the days that they cover. Other days are unknown, not zero.
-- Its weeks are counted back from end_day, so that no forecast knows sales after the latest count.
-- model: global, stored
-- key: organization_id
-- needs: src_sales
with counts as (
    select organization_id, max(snapshot_date) as counted_on from int_shop_counts
    group by organization_id
)

select
    organization_id,
    min(sold_on) as first_day,
    max(sold_on) as last_day,
    least(last_day, counted_on) as end_day,
    counted_on
from int_shop_sales_days
left join counts using (organization_id)
group by organization_id, counted_on
order by organization_id
