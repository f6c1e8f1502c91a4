-- The selected products' stock on each coming day if nothing more is ordered, with their
-- deliveries. Each product's demand stays between the low and the high in eight cases of ten.
with days as (
    select
        segment, position_key, plan_day, free_stock, curve, step_days, spread, persistence, is_lost,
        unnest(
            range(least(greatest(lead_days + review_days + cover_days, 60), 365)::integer + 1)
        )::integer as day_no
    from selected
    cross join set_stock
    where curve is not null
),

deliveries as (
    select position_key, floor(after_days)::integer + 1 as day_no, sum(quantity) as quantity
    from int_deliveries
    group by all
),

balances as (
    select
        *,
        demand_until(curve, step_days, day_no) as demand,
        1.28 * coalesce(standard_error(spread, persistence, demand, day_no), 0) as leeway,
        free_stock
        + coalesce(sum(quantity) over (partition by position_key order by day_no), 0) as supply
    from days
    left join deliveries using (position_key, day_no)
),

cases as (
    select
        segment, position_key, plan_day, day_no, quantity, is_lost,
        unnest(['expected', 'low', 'high']) as outlook,
        supply - unnest([demand, demand + leeway, greatest(demand - leeway, 0)]) as balance
    from balances
),

-- What found no stock is lost, and takes nothing from a later delivery.
stocks as (
    select
        *,
        balance - if(is_lost, least(min(balance) over so_far, 0), 0) as units
    from cases
    window so_far as (partition by position_key, outlook order by day_no)
)

select
    segment,
    plan_day + day_no as on_day,
    round(sum(units) filter (outlook = 'expected'), 2) as projected_stock,
    round(sum(units) filter (outlook = 'low'), 2) as low_qty,
    round(sum(units) filter (outlook = 'high'), 2) as high_qty,
    sum(quantity) filter (outlook = 'expected') as incoming_qty
from stocks
group by segment, on_day
