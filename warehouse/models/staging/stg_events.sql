-- One row per event that is a step. `arrival` numbers the events as they came.
-- model: per order, view
-- key: arrival
select
    company_id,
    order_id,
    event_id,
    instant(event_ts) as event_at,
    local_day(event_ts) as event_day,
    state,
    state_meaning,
    message,
    user_id,
    origin,
    arrival,
    import_of(arrival) as first_import_no,
    last_import as last_import_no,
    first_added_at,
    source_system,
    columns('^kept_')
from src_order_events
-- The other transitions of the XES standard say that a step has not happened, or not yet.
where (lower(lifecycle) in (
    'schedule', 'scheduled', 'assign', 'reassign', 'start', 'started', 'suspend', 'resume',
    'withdraw', 'abort', 'aborted', 'ate_abort', 'pi_abort', 'autoskip', 'manualskip'
)) is not true
