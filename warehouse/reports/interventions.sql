-- How much is done by hand.
with by_order as (
    select
        segment,
        order_key,
        count(*) as events,
        count(*) filter (origin = 'Manual') as manual_events,
        count(*) filter (origin = 'System') as system_events,
        count(*) filter (is_intervention) as interventions,
        count(*) filter (origin_basis = 'message') as guessed_events
    from selected
    group by segment, order_key
),

counted as (
    select
        segment,
        sum(events)::bigint as events,
        sum(manual_events)::bigint as manual_events,
        sum(system_events)::bigint as system_events,
        sum(interventions)::bigint as interventions,
        sum(guessed_events)::bigint as guessed_events,
        count(*) filter (manual_events + system_events > 0) as orders,
        count(*) filter (manual_events + system_events > 0 and not is_touched) as touchless_orders
    from by_order
    inner join mart_histories using (order_key)
    group by segment
)

select
    segment,
    events,
    manual_events,
    system_events,
    events - manual_events - system_events as unknown_events,
    pct(manual_events, manual_events + system_events) as manual_pct,
    interventions,
    orders,
    touchless_orders,
    pct(touchless_orders, orders) as touchless_pct,
    manual_events + system_events as known_events,
    pct(guessed_events, manual_events + system_events) as guessed_pct
from counted
