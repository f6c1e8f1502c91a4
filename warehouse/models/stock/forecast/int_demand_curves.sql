-- One row per position: the demand that is expected, added up from its shop's latest count. `curve`
-- begins with 0 and has a value every `step_days`. Beyond its end, its last step's rate holds.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with daily_sums as (
    select
        position_key, day_no, sum(demand) over (partition by position_key order by day_no) as so_far
    from int_daily_forecasts
    where demand is not null
),

daily as (
    select position_key, [0] || list(so_far order by day_no) as curve from daily_sums
    group by position_key
),

weeks_ahead as (
    select group_no, weeks_on, week_no, -(weeks_on + week_no) as weeks_ago
    from (select distinct group_no, weeks_on from int_season_starts) as kinds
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
        when given.position_key is not null then 'file'
        when borrowed.position_key is not null then 'borrowed'
        when usual_a_day is not null then 'sales'
    end as forecast_source,
    if(daily.curve is null and usual_a_day is not null, 7, 1) as step_days,
    case
        when daily.curve is not null then daily.curve
        when usual_a_day is not null then [usual_a_day * days for days in coalesce(shape, [0, 7])]
        when demand_by_days_of_supply is not null then [0, demand_by_days_of_supply]
    end as curve,
    -- Whether some other forecast fills those of the next 30 days that the file does not reach.
    coalesce(
        (given.first_day > plan_day + 1 or given.last_day < plan_day + 30)
        and (usual_a_day is not null or borrowed.position_key is not null),
        false
    ) as is_filled_in
from int_latest_stock as stock
left join daily using (position_key)
left join int_file_forecast_spans as given using (position_key)
left join int_borrowed_forecasts as borrowed using (position_key)
left join int_sales_forecasts using (position_key)
left join int_season_starts using (position_key)
left join shapes using (group_no, weeks_on)
