-- One row per position and run: the built-in forecast for a day of a usual week and for the next 30
-- days, and what sold after it.
-- model: global, stored
-- key: position_key, run
-- needs: src_stock_snapshot
with next_30_days as (
    select
        group_no,
        run,
        sum(if(weeks_ago = run - 5, 2, 7) * (season - 1)) as extra_days
    from int_seasons
    inner join range(17) as runs (run) on weeks_ago between run - 5 and run - 1
    group by group_no, run
)

select
    position_key,
    methods.organization_id,
    run,
    blended(by_method, weights, is_dead) as usual_a_day,
    round(usual_a_day * (30 + coalesce(extra_days, 0)), 6) as forecast_30d,
    sold_next_week, days_next_week, sold_after, days_after
from int_forecast_methods as methods
inner join int_method_weights using (organization_id, is_trial, run)
left join int_season_groups using (position_key)
left join next_30_days using (group_no, run)
where not is_trial
