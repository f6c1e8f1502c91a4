-- One row per organization and file or source whose dates make plain that its sales are weekly or
-- monthly totals. One with too few dates to tell goes by the others like it, or else by all.
-- model: global, stored
-- key: organization_id, batch
-- needs: src_sales
with days as (
    select distinct organization_id, batch, local_day(sale_date) as on_day
    from src_sales
    where sale_period is null
),

by_batch as (
    select organization_id, batch, plain_period(on_day) as sale_period from days
    group by organization_id, batch
),

by_organization as (
    select
        organization_id,
        coalesce(plain_period(if(sale_period is null, on_day, null)), plain_period(on_day))
            as usual_period
    from days
    inner join by_batch using (organization_id, batch)
    group by organization_id
)

select
    organization_id,
    batch,
    coalesce(sale_period, usual_period) as plain_sale_period
from by_batch
inner join by_organization using (organization_id)
where plain_sale_period <> 'day'
order by all
