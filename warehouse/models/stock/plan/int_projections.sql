-- One row per position on the lists: what its demand takes beyond its deliveries. The lead runs
-- until an order would arrive, the review from there until the next one would, and the cover from
-- there too. A `deficit` is the most that demand is ahead at any moment, and a `net` what it is
-- ahead at the end.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with positions as (
    select
        position_key, organization_id, step_days, lead_days, review_days, cover_days,
        -- A hub is not expected to sell.
        coalesce(curve, if(hub_no is null, null, [0, 0])) as demand,
        -- A negative amount on order is owed too.
        usable_stock - greatest(committed_qty, 0) + least(on_order_qty, 0) as free_stock
    from int_stock_now
    cross join set_stock
),

-- Stock is at its lowest just before a delivery, or at the end of a stretch.
moments as (
    select position_key, after_days, sum(quantity) as quantity
    from (
        select position_key, after_days, quantity from int_deliveries
        union all
        select
            position_key,
            unnest([lead_days, lead_days + review_days, 3650]) as after_days,
            0 as quantity
        from positions
    ) as both_kinds
    group by position_key, after_days
),

balances as (
    select
        *,
        sum(quantity) over (partition by position_key order by after_days) - quantity as come_in,
        demand_until(demand, step_days, after_days) - come_in as ahead
    from moments
    inner join positions using (position_key)
),

summed as (
    select
        position_key,
        sum(if(after_days < lead_days, quantity, 0)) as in_before_arrival,
        sum(quantity) filter (after_days <= lead_days) as in_lead,
        sum(quantity) filter (after_days < lead_days + review_days or after_days <= lead_days)
            as in_time,
        sum(if(after_days > lead_days and after_days < lead_days + cover_days, quantity, 0))
            as in_cover,
        greatest(max(ahead) filter (after_days <= lead_days), 0) as lead_deficit,
        greatest(max(ahead) filter (after_days <= lead_days + review_days), 0) as whole_deficit,
        max(ahead) filter (after_days > lead_days and after_days <= lead_days + review_days)
            as most_ahead_in_review,
        min(come_in) filter (ahead > free_stock + 1e-6) as in_before_empty
    from balances
    group by position_key
)

select
    position_key,
    organization_id,
    free_stock,
    in_before_arrival,
    in_time,
    in_cover,
    lead_deficit,
    whole_deficit,
    demand_until(demand, step_days, lead_days) as lead_demand,
    demand_until(demand, step_days, lead_days + review_days) - lead_demand as review_demand,
    demand_until(demand, step_days, lead_days + cover_days) - lead_demand as cover_demand,
    lead_demand - in_lead as lead_net,
    greatest(most_ahead_in_review - lead_net, 0) as review_deficit,
    case
        when in_before_empty is not null
            then round(days_until(demand, step_days, greatest(free_stock + in_before_empty, 0)), 6)
    end as days_to_empty
from positions
inner join summed using (position_key)
