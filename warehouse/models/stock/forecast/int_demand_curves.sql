-- One row per position: the demand that is expected, added up from its shop's latest count. `curve`
-- begins with 0 and has a value every `step_days`. Beyond its end, its last step's rate holds.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with file_spans as (
    select
        position_key, plan_day, opens,
        least(horizon, plan_day + 366) as last_day,
        greatest(opens, plan_day + 1) as first_day,
        greatest(sum(quantity) filter (on_day < greatest(opens, plan_day + 1) + 30), 0)
            as first_month
    from int_latest_stock
    inner join int_file_forecast_days using (position_key)
    where on_day between plan_day + 1 and plan_day + 366
    group by position_key, plan_day, opens, horizon
),

file_days as (
    select
        position_key, first_day, last_day,
        first_month / least(last_day - first_day + 1, 30) as mean_a_day,
        plan_day + unnest(range(1, last_day - plan_day + 2))::integer as on_day
    from file_spans
),

file_sums as (
    select
        position_key, on_day,
        sum(case
            when on_day < first_day then coalesce(usual_a_day, mean_a_day)
            when on_day > last_day then mean_a_day
            else greatest(quantity, 0)
        end) over (partition by position_key order by on_day) as so_far
    from file_days
    left join int_file_forecast_days using (position_key, on_day)
    left join int_sales_forecasts using (position_key)
),

from_files as (
    select position_key, [0] || list(so_far order by on_day) as curve from file_sums
    group by position_key
),

-- Where the sales end before the count, the forecast begins so many weeks on.
seasonal as (
    select
        position_key,
        group_no,
        round((plan_day - end_day) / 7)::integer as weeks_on
    from int_latest_stock
    inner join int_season_groups using (position_key, organization_id)
    inner join int_sales_spans using (organization_id)
),

weeks_ahead as (
    select group_no, weeks_on, week_no, -(weeks_on + week_no) as weeks_ago
    from (select distinct group_no, weeks_on from seasonal) as kinds
    cross join range(1, 54) as ahead (week_no)
),

season_sums as (
    select
        group_no, weeks_on, week_no,
        -- The last step is a usual week's.
        sum(7 * if(week_no > 52, 1, coalesce(season, 1)))
            over (partition by group_no, weeks_on order by week_no) as so_far
    from weeks_ahead
    left join int_seasons using (group_no, weeks_ago)
),

shapes as (
    select group_no, weeks_on, [0] || list(so_far order by week_no) as shape from season_sums
    group by group_no, weeks_on
)

select
    position_key,
    stock.organization_id,
    case
        when from_files.curve is not null then 'file'
        when usual_a_day is not null then 'sales'
    end as forecast_source,
    if(forecast_source = 'sales', 7, 1) as step_days,
    case
        when forecast_source = 'file' then from_files.curve
        when forecast_source = 'sales' then [usual_a_day * days for days in coalesce(shape, [0, 7])]
        when demand_by_days_of_supply is not null then [0, demand_by_days_of_supply]
    end as curve
from int_latest_stock as stock
left join from_files using (position_key)
left join int_sales_forecasts using (position_key)
left join seasonal using (position_key)
left join shapes using (group_no, weeks_on)
