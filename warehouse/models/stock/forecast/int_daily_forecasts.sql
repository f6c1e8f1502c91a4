-- One row per day ahead and position whose demand changes within a week: by a file's forecast, a
-- promotion or a borrowed forecast. Each position's last day is a usual one.
-- model: global, view
-- key: position_key, day_no
with own_ends as (
    select position_key, horizon as last_day from int_file_forecast_spans
    union all
    select position_key, on_day as last_day from int_coming_promotions
    union all
    select position_key, null::date as last_day from int_borrowed_forecasts
),

-- A product and those that borrow from it need the same days.
families as (
    select position_key, coalesce(lender_key, position_key) as family_key, max(last_day) as last_day
    from own_ends
    left join int_borrowed_forecasts using (position_key)
    group by all
),

ends as (
    select position_key, max(last_day) as last_day
    from (
        select
            unnest([position_key, family_key]) as position_key,
            max(last_day) over (partition by family_key) as last_day
        from families
    ) as members
    group by position_key
),

days as (
    select
        position_key, plan_day, group_no, weeks_on, demand_by_days_of_supply,
        unnest(range(
            1, greatest(last_day - plan_day, if(group_no is null, 0, 364)) + 2
        ))::integer as day_no
    from ends
    inner join int_latest_stock using (position_key)
    left join int_season_starts using (position_key)
),

dated as (
    select
        *,
        plan_day + day_no as on_day,
        if(day_no > 364, null, -(weeks_on + (day_no + 6) // 7)) as weeks_ago
    from days
),

sources as (
    select
        position_key, day_no, on_day,
        usual_a_day * coalesce(season, 1) as by_sales,
        if(on_day between first_day and last_day, greatest(quantity, 0), null) as by_file,
        if(on_day between spans.opens and spans.horizon, 0, mean_a_day) as beside_file,
        demand_by_days_of_supply
    from dated
    left join int_sales_forecasts using (position_key)
    left join int_seasons using (group_no, weeks_ago)
    left join int_file_forecast_spans as spans using (position_key)
    left join int_file_forecast_days using (position_key, on_day)
)

select
    own.position_key,
    own.day_no,
    coalesce(
        own.by_file,
        (1 + coalesce(uplift, 0)) * coalesce(
            borrowed_share * coalesce(lent.by_file, lent.by_sales, lent.beside_file)
            + (1 - borrowed_share) * coalesce(own.by_sales, 0),
            own.by_sales,
            own.beside_file,
            own.demand_by_days_of_supply
        )
    ) as demand
from sources as own
semi join families using (position_key)
left join int_coming_promotions using (position_key, on_day)
left join int_borrowed_forecasts using (position_key)
left join sources as lent on lender_key = lent.position_key and own.day_no = lent.day_no
