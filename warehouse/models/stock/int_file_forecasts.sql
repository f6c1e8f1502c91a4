-- One row per position and day counted that has daily forecasts for the 30 days after it.
-- model: global, stored
-- key: position_key, snapshot_date
with daily as (
    select
        organization_id,
        variant_id,
        shop_id,
        forecast_date as on_day,
        sum(quantity) as quantity,
        avg(forecast_confidence) as confidence
    from stg_forecasts
    where granularity = 'daily'
    group by all
),

horizons as (
    select
        organization_id,
        max(on_day) as last_day
    from daily
    group by organization_id
),

keyed as (
    select position_key, on_day, quantity, confidence
    from daily
    inner join int_positions using (organization_id, variant_id, shop_id)
),

timeline as (
    select * from keyed
    union all by name
    select position_key, snapshot_date as on_day, least(last_day - snapshot_date, 30) as days_ahead
    from int_stock
    inner join horizons using (organization_id)
    semi join keyed using (position_key)
)

select
    position_key,
    on_day as snapshot_date,
    days_ahead,
    sum(quantity) over next_30_days as forecast_30d,
    avg(confidence) over next_30_days as forecast_confidence
from timeline
window
    next_30_days as (
        partition by position_key order by on_day
        range between interval 1 day following and interval 30 days following
    )
qualify days_ahead is not null and forecast_30d is not null
