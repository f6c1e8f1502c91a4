-- One row per order with events: when they put it at each stage, after rollbacks.
-- model: per order, stored
-- key: order_key
-- needs: src_order_events
with rollbacks as (
    select
        order_key,
        event_no,
        rollback_to
    from int_events
    where rollback_to is not null
),

-- A rollback clears the later stages that were reached before it.
cleared as (
    select
        order_key,
        count(*) as rollbacks,
        [
            0,
            max(event_no) filter (rollback_to < stage_number('picked')),
            max(event_no) filter (rollback_to < stage_number('packed')),
            max(event_no) filter (rollback_to < stage_number('shipped')),
            max(event_no) filter (rollback_to < stage_number('delivered'))
        ] as cleared_up_to
    from rollbacks
    group by order_key
),

standing as (
    select
        int_events.*,
        cleared.rollbacks,
        if(event_no < cleared_up_to[stage_no], null, stage_no) as standing_stage_no
    from int_events
    left join cleared using (order_key)
)

select
    order_key,
    client_id,
    client_key,
    min(least(started_at, event_at)) as first_event_at,
    max(event_at) as last_event_at,
    max(event_day) as last_event_day,
    max(event_no) as last_event_no,
    min(if(standing_stage_no = stage_number('order_placed'), least(started_at, event_at), null))
        as placed_at,
    max(if(standing_stage_no = stage_number('picked'), event_at, null)) as picked_at,
    max(if(standing_stage_no = stage_number('packed'), event_at, null)) as packed_at,
    max(if(standing_stage_no = stage_number('shipped'), event_at, null)) as shipped_at,
    max(if(standing_stage_no = stage_number('delivered'), event_at, null)) as delivered_at,
    coalesce(max(rollbacks), 0) as rollbacks,
    max(if(is_cancellation, event_no, 0))
    > max(if(stage_no < stage_number('closed'), event_no, 0)) as is_cancelled,
    max(if(stage_no = stage_number('closed'), event_no, 0))
    = max(if(is_note, 0, event_no)) as ends_closed,
    bool_or(stage_no is not null or is_cancellation) as has_matched_state,
    bool_or(origin <> 'Unknown') as has_known_origin,
    bool_or(is_activity) as has_activities,
    bool_or(is_intervention) as is_touched
from standing
group by order_key, client_id, client_key
