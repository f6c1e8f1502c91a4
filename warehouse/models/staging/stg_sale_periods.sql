-- One row per organization and import whose dates make plain that its sales are weekly or monthly
-- totals. A file with too few dates to tell goes by the other such files, or else by all.
-- model: global, stored
-- key: organization_id, last_import
with days as (
    select distinct organization_id, last_import, local_day(sale_date) as on_day
    from src_sales
    where sale_period is null
),

by_import as (
    select organization_id, last_import, plain_period(on_day) as sale_period from days
    group by organization_id, last_import
),

by_organization as (
    select
        organization_id,
        coalesce(plain_period(if(sale_period is null, on_day, null)), plain_period(on_day))
            as usual_period
    from days
    inner join by_import using (organization_id, last_import)
    group by organization_id
)

select
    organization_id,
    last_import,
    coalesce(sale_period, usual_period) as plain_sale_period
from by_import
inner join by_organization using (organization_id)
where plain_sale_period <> 'day'
order by all
