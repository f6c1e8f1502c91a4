-- One row per position for which a file forecasts a day of the year after its shop's latest count.
-- From `first_day` to `last_day` only the file counts. If nothing else forecasts the position, it
-- does from `opens` to `horizon`, and `mean_a_day` holds outside those.
-- model: global, stored
-- key: position_key
-- needs: src_sales_forecasts
with days as (
    select
        *,
        on_day - lag(on_day) over (partition by position_key order by on_day) - 1 as pause_days
    from int_file_forecast_days
),

spans as (
    select
        position_key, days.organization_id, plan_day,
        greatest(days.opens, plan_day + 1) as file_opens,
        least(days.horizon, plan_day + 366) as file_horizon,
        min(on_day) as first_row_on,
        max(on_day) as last_row_on,
        coalesce(max(pause_days), 0)::integer as longest_pause,
        sum(quantity) filter (
            on_day - greatest(days.opens, plan_day + 1) between 0 and 29
        ) as first_month
    from days
    inner join int_latest_stock using (position_key)
    group by position_key, days.organization_id, plan_day, days.opens, days.horizon
    having bool_or(on_day between plan_day + 1 and plan_day + 366)
)

select
    position_key,
    organization_id,
    file_opens as opens,
    file_horizon as horizon,
    -- A file that leaves out the days without demand may have left some out at either end too.
    greatest(file_opens, first_row_on - longest_pause) as first_day,
    least(file_horizon, last_row_on + longest_pause) as last_day,
    greatest(first_month, 0) / least(file_horizon - file_opens + 1, 30) as mean_a_day
from spans
