-- One row per completed activity for which the log has a row that starts it. An activity's starts
-- queue up, and each complete or abort takes the oldest that is still open.
-- model: per order, stored
-- key: arrival
-- needs: src_order_events
with transitions as (
    select
        company_id, order_id, arrival, event_id,
        state_word(state) as activity,
        instant(event_ts) as event_at,
        transition(lifecycle) as kind
    from src_order_events
    semi join (
        select company_id, order_id from src_order_events
        where transition(lifecycle) = 'start'
    ) as with_starts using (company_id, order_id)
    where kind <> 'other'
),

counted as (
    select
        *,
        row_number() over so_far as place,
        count(*) filter (kind = 'start') over so_far as starts,
        place - starts as ends
    from transitions
    window so_far as (
        partition by company_id, order_id, activity
        order by event_at, kind <> 'start', try_cast(event_id as double), event_id, arrival
    )
),

-- An end that finds no open start must not take a later one.
queued as (
    select
        *,
        greatest(max(ends - starts) over earlier, 0) as ends_without_start
    from counted
    window earlier as (
        partition by company_id, order_id, activity order by place
        rows between unbounded preceding and 1 preceding
    )
)

select
    completed.company_id,
    completed.order_id,
    completed.arrival,
    begun.event_at as started_at
from queued as completed
inner join counted as begun using (company_id, order_id, activity)
where
    completed.kind = 'complete' and begun.kind = 'start'
    and begun.starts = completed.ends - completed.ends_without_start
    and begun.place < completed.place
