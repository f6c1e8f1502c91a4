-- One row per row of a forecast and day that it is for. Those of one position and day add up.
-- model: global, view
-- key: none
with given as (
    select
        *,
        local_day(forecast_date) as on_day,
        granularity_name(granularity) as named
    from src_sales_forecasts
),

plain_periods as (
    select organization_id, batch, plain_period(on_day) as by_dates
    from (
        select distinct organization_id, batch, on_day from given
        where granularity is null
    ) as days
    group by organization_id, batch
),

periods as (
    select
        *,
        case
            when named in ('weekly', 'week', 'w', '1w') then 'week_starting'
            when named in ('monthly', 'month', 'm', '1m') then 'month'
            when granularity is null then replace(coalesce(by_dates, 'day'), 'ending', 'starting')
            when named = 'daily' then 'day'
        end as total_of,
        period_start(on_day, total_of) as first_day,
        period_end(first_day, total_of) - first_day + 1 as days
    from given
    left join plain_periods using (organization_id, batch)
    where total_of is not null
)

select
    organization_id,
    variant_id,
    shop_id,
    first_day + unnest(range(days))::integer as forecast_date,
    list_position(['day', 'week_starting', 'month'], total_of) as coarseness,
    quantity / days as quantity,
    forecast_confidence
from periods
