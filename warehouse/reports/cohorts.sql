-- Time to ship by order day. The median is Kaplan-Meier's: an order that is still waiting counts
-- as taking at least as long as it has, so the quick orders of recent days cannot flatter it.
with observed as (
    select
        segment,
        coalesce(ship_hrs, open_hrs) as hours,
        count(*) as orders,
        count(ship_hrs) as shipped
    from selected
    where hours is not null
    group by all
),

hazards as (
    select
        *,
        shipped / sum(orders) over (partition by segment order by hours desc) as hazard
    from observed
),

survival as (
    select
        segment,
        hours,
        product(1 - hazard) over (partition by segment order by hours) as share_left
    from hazards
    where shipped > 0
),

-- Where exactly half are left, the median lies midway to the next shipment, as a plain one would.
medians as (
    select
        segment,
        (min(hours) filter (share_left < 0.5 + 1e-9) + min(hours) filter (share_left < 0.5 - 1e-9))
        / 2 as median_hrs
    from survival
    group by segment
),

counted as (
    select
        segment,
        measure(orders) as orders,
        count(*) filter (is_shipped) as shipped_orders,
        measure(open_orders) as open_orders,
        measure(mean_hrs) as mean_hrs
    from selected
    group by segment
)

select
    counted.*,
    medians.median_hrs
from counted
left join medians on counted.segment is not distinct from medians.segment
