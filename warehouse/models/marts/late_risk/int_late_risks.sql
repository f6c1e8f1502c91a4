-- One row per pending order with enough history. Of the orders that waited as long as it has, this
-- is the share that was still not done by its deadline: the Kaplan-Meier estimate, in which an
-- order that is under way counts for the time that it has waited.
-- model: global, stored
-- key: order_key
-- needs: int_pending_goals
with peers as materialized (
    select int_risk_paces.*, stalled_hrs
    from int_risk_paces
    -- An order that is stuck at its stage is compared with others that stayed there as long.
    inner join (select unnest([0, 24, 48, 96, 192, 384, 768]) as stalled_hrs) as marks
        on stalled_hrs <= stayed
    qualify
        stalled_hrs = 0
        or sum((is_learned_from and is_done)::integer) over (partition by route_no, stalled_hrs)
        >= 30
),

endings as (
    select
        route_no, stalled_hrs, waited,
        sum(if(is_done, weight, 0))
        / sum(sum(weight)) over (partition by route_no, stalled_hrs order by waited desc)
            as share_done
    from peers
    where is_learned_from
    group by route_no, stalled_hrs, waited
),

curves as materialized (
    select
        route_no, stalled_hrs, waited,
        -- No share counts as certain, so that an order can outlast all others.
        product(1 - 0.995 * share_done) over (partition by route_no, stalled_hrs order by waited)
            as share_left
    from endings
),

pending as (
    select * from peers
    where is_asked_about
    qualify stalled_hrs = max(stalled_hrs) over (partition by order_key)
)

select
    order_key,
    clamped(coalesce(at_deadline.share_left, 1) / coalesce(at_now.share_left, 1)) as late_risk
from pending
asof left join curves as at_now
    on
        pending.route_no = at_now.route_no and pending.stalled_hrs = at_now.stalled_hrs
        and pending.waited > at_now.waited
asof left join curves as at_deadline
    on
        pending.route_no = at_deadline.route_no and pending.stalled_hrs = at_deadline.stalled_hrs
        and pending.allowed >= at_deadline.waited
