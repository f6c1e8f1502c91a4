-- One row per position with a built-in forecast, and how the method did on that position's past.
-- model: global, stored
-- key: position_key
select
    position_key,
    organization_id,
    round(30 * any_value(daily_forecast) filter (run = 0), 6) as forecast_30d,
    sum(sold_after) filter (run > 0) as tested_units,
    sum(abs(28 * daily_forecast - sold_after)) filter (run > 0) as error_units,
    sum(abs(28 * daily_mean_28d - sold_after)) filter (run > 0) as mean_error_units,
    round(
        1
        - error_units
        / greatest(sum(greatest(28 * daily_forecast, sold_after)) filter (run > 0), 1),
        4
    ) as forecast_confidence
from int_forecast_runs
group by position_key, organization_id
