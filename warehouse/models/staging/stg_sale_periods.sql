-- One row per organization and import whose dates make plain that its sales are weekly or monthly
-- totals. A file with too few dates to tell goes by all of the organization's.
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
    select organization_id, plain_period(on_day) as sale_period from days
    group by organization_id
)

select
    organization_id,
    last_import,
    coalesce(by_import.sale_period, by_organization.sale_period) as plain_sale_period
from by_import
inner join by_organization using (organization_id)
where plain_sale_period <> 'day'
order by all
