-- One row per organization with sales: the days that they cover. Other days are unknown, not zero.
-- model: global, stored
-- key: organization_id
with days as (
    select distinct
        organization_id,
        sale_date as sold_on
    from stg_sales
)

select
    organization_id,
    -- Dates that all fall on one weekday are weekly totals, and each stands for seven days.
    if(count(*) >= 3 and count(distinct isodow(sold_on)) = 1, 7, 1) as days_per_total,
    min(sold_on) - (days_per_total - 1) as first_day,
    max(sold_on) as last_day
from days
group by organization_id
order by organization_id
