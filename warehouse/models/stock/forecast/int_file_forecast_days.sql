-- One row per position and day that a file forecasts. Where it has daily figures, no weekly or
-- monthly one counts. From `opens` to `horizon`, a day without a row is a day without demand.
-- model: global, stored
-- key: position_key, on_day
-- needs: src_sales_forecasts
with days as (
    select
        position_key, organization_id, coarseness,
        forecast_date as on_day,
        sum(quantity) as quantity,
        avg(forecast_confidence) as confidence
    from stg_forecasts
    inner join int_positions using (organization_id, variant_id, shop_id)
    group by all
),

spans as (
    select
        position_key, organization_id, coarseness,
        min(on_day) as first_day,
        max(on_day) as last_day,
        min(first_day) over (partition by organization_id, coarseness) as kind_opens,
        max(last_day) over (partition by organization_id, coarseness) as kind_horizon
    from days
    group by position_key, organization_id, coarseness
),

horizons as (
    select position_key, min(kind_opens) as opens, max(kind_horizon) as horizon from spans
    group by position_key
)

select days.position_key, days.organization_id, on_day, quantity, confidence, opens, horizon
from days
inner join horizons using (position_key)
anti join spans as finer
    on
        days.position_key = finer.position_key and days.coarseness > finer.coarseness
        and on_day between finer.first_day and finer.last_day
