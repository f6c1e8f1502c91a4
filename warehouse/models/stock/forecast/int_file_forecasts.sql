-- One row per position and day counted for which a file forecasts the 30 days after it.
-- model: global, stored
-- key: position_key, snapshot_date
-- needs: src_sales_forecasts
with counts as (
    select position_key, snapshot_date from int_counts
    semi join int_file_forecast_days using (position_key)
    where is_recent
    union
    select position_key, plan_day as snapshot_date from int_latest_stock
    semi join int_file_forecast_days using (position_key)
),

timeline as (
    select position_key, on_day, quantity, confidence, opens from int_file_forecast_days
    union all by name
    select position_key, snapshot_date as on_day, true as is_count from counts
)

select
    position_key,
    on_day as snapshot_date,
    -- Otherwise the first of those days lie before the file's.
    max(opens) over next_30_days <= on_day + 1 as is_whole,
    round(sum(quantity) over next_30_days, 6) as forecast_30d,
    avg(confidence) over next_30_days as forecast_confidence
from timeline
window
    next_30_days as (
        partition by position_key order by on_day
        range between interval 1 day following and interval 30 days following
    )
qualify is_count and forecast_30d is not null
