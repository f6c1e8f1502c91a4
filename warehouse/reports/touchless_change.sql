-- The share of orders placed in the period that are touchless, against the period before, and the
-- step behind the change.
with finished as materialized (
    select segment, order_key, is_touched, ordered_on >= getvariable('first_day') as is_present
    from selected
    -- An order that is under way has had less time to be touched.
    where has_known_origin and open_hrs is null
),

counted as (
    select
        segment,
        count(*) filter (is_present) as orders,
        count(*) - orders as previous_orders,
        count(*) filter (is_present and not is_touched) as touchless,
        count(*) filter (not is_touched) - touchless as previous_touchless,
        pct(touchless, orders) - pct(previous_touchless, previous_orders) as change_pts
    from finished
    group by segment
),

touches as (
    select
        segment,
        is_present,
        state,
        min(event_no) as first_event_no,
        -- Stands for all the steps at which the order was touched.
        bit_xor(hash(state)) over (partition by order_key) as mix
    from finished
    inner join int_events using (order_key)
    where is_intervention
    group by segment, is_present, order_key, state
),

mixes as (
    select
        segment,
        state,
        mix,
        pct(count(*) filter (is_present), orders) as present_pct,
        pct(count(*) filter (not is_present), previous_orders) as earlier_pct,
        -- Positive where it moved the way that explains the change.
        sign(change_pts) * (earlier_pct - present_pct) as moved_pts,
        min(first_event_no) as first_event_no
    from touches
    inner join counted using (segment)
    group by segment, state, mix, orders, previous_orders, change_pts
),

steps as (
    select
        mixes.segment,
        mixes.state as main_step,
        sum(mixes.present_pct) as step_touched_pct,
        sum(mixes.earlier_pct) as previous_step_touched_pct,
        -- What a mix gained from the same mix without this step was touched anyway.
        round(sum(
            mixes.moved_pts - least(greatest(mixes.moved_pts, 0), greatest(-others.moved_pts, 0))
        ), 6) as explained_pts,
        min(mixes.first_event_no) as first_event_no
    from mixes
    left join (
        select segment, mix, min(moved_pts) as moved_pts from mixes
        group by all
    ) as others
        on mixes.segment = others.segment and xor(mixes.mix, hash(mixes.state)) = others.mix
    group by mixes.segment, mixes.state
),

-- Of steps that go together, the earlier leads to the later.
main_steps as (
    select distinct on (segment) *
    from steps
    where explained_pts > 0
    order by explained_pts desc, first_event_no asc, main_step asc
)

select
    segment,
    orders,
    previous_orders,
    pct(touchless, orders) as pct,
    pct(previous_touchless, previous_orders) as previous_pct,
    z_of_rates(touchless, orders, previous_touchless, previous_orders) as z_score,
    main_step,
    step_touched_pct,
    previous_step_touched_pct
from counted
left join main_steps using (segment)
