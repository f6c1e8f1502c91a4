-- How much is done by hand.
with by_order as (
    -- Counting by order first takes half the time of counting distinct orders among the events.
    select
        segment,
        order_key,
        measure(events) as events,
        measure(manual_events) as manual_events,
        measure(known_events) as known_events,
        measure(interventions) as interventions,
        count(*) filter (origin_basis = 'message') as guessed_events
    from selected
    group by segment, order_key
)

select
    segment,
    sum(events)::bigint as events,
    sum(manual_events)::bigint as manual_events,
    sum(known_events - manual_events)::bigint as system_events,
    sum(events - known_events)::bigint as unknown_events,
    pct(sum(manual_events), sum(known_events)) as manual_pct,
    sum(interventions)::bigint as interventions,
    count(*) filter (known_events > 0) as orders,
    count(*) filter (known_events > 0 and not is_touched) as touchless_orders,
    pct(touchless_orders, orders) as touchless_pct,
    sum(known_events)::bigint as known_events,
    pct(sum(guessed_events), sum(known_events)) as guessed_pct
from by_order
inner join int_order_events using (order_key)
group by segment
