-- One row per manual event that began while its user was still at other work for that client.
-- model: global, stored
-- key: order_key, event_no
-- needs: src_order_events.started_at or src_order_events.lifecycle
select
    order_key,
    event_no,
    true as overlaps_other_work
from int_events
where origin = 'Manual' and user_id is not null and started_at < event_at
qualify
    started_at < max(event_at)
        over (
            partition by client_key, user_id
            order by started_at, event_at, order_key, event_no
            rows between unbounded preceding and 1 preceding
        )
order by order_key, event_no
