-- One row per event that has happened, which a start, a schedule or an abort has not.
-- `arrival` numbers the events as they came.
-- model: per order, view, compared
-- key: arrival
select
    events.company_id,
    events.order_id,
    event_id,
    instant(event_ts) as event_at,
    local_day(event_ts) as event_day,
    coalesce(instant(events.started_at), starts.started_at) as given_start,
    given_start > event_at as starts_after_its_end,
    if(starts_after_its_end, null, given_start) as began_at,
    coalesce(event_kind = 'activity', given_start is not null) as is_activity,
    state,
    state_meaning,
    message,
    user_id,
    origin,
    events.arrival,
    first_added_at,
    source_system,
    columns('^kept_')
from src_order_events as events
left join stg_event_starts as starts on events.arrival = starts.arrival
where transition(lifecycle) = 'complete'
