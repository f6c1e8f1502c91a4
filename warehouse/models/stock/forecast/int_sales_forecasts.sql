-- One row per position with a built-in forecast, and how it did 4, 8 and 12 weeks earlier.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with plain_means as (
    select
        position_key,
        (weeks_ago // 4) * 4 as run,
        per_day(sum(sold), sum(usual_days)) as mean_28d,
        lag(sum(usual_days)) over (partition by position_key order by run) as usual_days_after
    from int_demand_weeks
    where weeks_ago < 16
    group by position_key, run
),

tests as (
    select
        position_key,
        sum(greatest(sold_after, 0)) as tested_units,
        sum(abs(usual_a_day * days_after - sold_after)) as error_units,
        sum(abs(coalesce(mean_28d, 0) * usual_days_after - sold_after)) as mean_error_units,
        1 - error_units / greatest(sum(greatest(usual_a_day * days_after, sold_after)), 1)
            as closeness
    from int_forecast_runs
    inner join plain_means using (position_key, run)
    where run > 0 and days_after > 0
    group by position_key
)

select
    position_key, organization_id, usual_a_day, tested_units, error_units, mean_error_units,
    round(clamped(closeness), 4) as forecast_confidence
from int_forecast_runs
left join tests using (position_key)
where run = 0
