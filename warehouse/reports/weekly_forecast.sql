-- The selected products' forecast for each of the next 13 weeks. Each product's demand stays
-- between the low and the high in eight weeks of ten.
with weeks as (
    select
        segment,
        plan_day + 7 * week_no::integer as week_end,
        demand_until(curve, step_days, 7 * week_no)
        - demand_until(curve, step_days, 7 * week_no - 7)
            as demand,
        1.28 * standard_error(spread, persistence, demand, 7) as leeway
    from selected
    cross join range(1, 14) as ahead (week_no)
    where curve is not null
)

select
    segment,
    week_end,
    round(sum(demand), 6) as forecast_qty,
    round(sum(demand - least(leeway, demand)) filter (leeway is not null), 2) as low_qty,
    round(sum(demand + leeway), 2) as high_qty
from weeks
group by segment, week_end
