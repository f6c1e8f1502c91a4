-- The share of orders placed in the period that are touchless, against the period before.
with counted as (
    select
        segment,
        count(*) filter (ordered_on >= getvariable('first_day')) as orders,
        count(*) - orders as previous_orders,
        count(*) filter (ordered_on >= getvariable('first_day') and not is_touched) as touchless,
        count(*) filter (not is_touched) - touchless as previous_touchless
    from selected
    -- An order that is under way has had less time to be touched.
    where has_known_origin and open_hrs is null
    group by segment
)

select
    segment,
    orders,
    previous_orders,
    pct(touchless, orders) as pct,
    pct(previous_touchless, previous_orders) as previous_pct,
    z_of_rates(touchless, orders, previous_touchless, previous_orders) as z_score
from counted
