-- One row per event, numbered within its order, with its origin and what its state means.
-- model: per order, stored
-- key: order_key, event_no
-- needs: src_order_events
with read_events as (
    select
        stg_order_keys.order_key,
        stg_order_keys.client_id,
        stg_order_keys.client_key,
        events.event_at,
        events.event_day,
        events.began_at as started_at,
        events.is_activity,
        events.starts_after_its_end,
        events.event_id,
        events.arrival,
        events.state as spelling,
        events.message,
        events.user_id,
        stg_words.state,
        stg_words.state_no,
        if(
            events.state_meaning is null, stg_words.stage_no,
            stage_number(events.state_meaning)::tinyint
        ) as stage_no,
        stg_words.rollback_to,
        coalesce(events.state_meaning, stg_words.meaning, '') = 'cancelled' as is_cancelled,
        stg_words.is_routine,
        case
            when events.message = events.state then false
            else plain(events.message) <> stg_words.word
        end as says_more,
        case
            when lower(events.origin) in ('system', 'automatic', 'auto', 'batch', 'robot', 'api')
                then 'System'
            when lower(events.origin) in ('manual', 'human', 'user') then 'Manual'
        end as stated_origin,
        case
            when system_users.marked is not null then 'system_user'
            when system_messages.marked is not null then 'system_message'
            when stated_origin is not null then 'origin'
            when events.message is not null then 'message'
            when
                events.user_id is not null
                and exists (
                    select 1 from set_origin_words
                    where set_origin_words.kind = 'user'
                )
                then 'named_user'
            else 'none'
        end as origin_basis,
        events.first_added_at,
        events.source_system,
        columns('^kept_')
    from stg_events as events
    inner join stg_order_keys using (company_id, order_id)
    inner join stg_words on events.state = stg_words.spelling
    left join int_system_marks as system_users
        on system_users.kind = 'user' and events.user_id = system_users.marked
    left join int_system_marks as system_messages
        on system_messages.kind = 'message' and events.message = system_messages.marked
),

ordered as (
    select
        *,
        row_number() over history as event_no,
        coalesce(lag(state_no) over history = state_no, false) as repeats_state
    from read_events
    window history as (
        partition by order_key
        order by event_at, try_cast(event_id as double), event_id, started_at, arrival
    )
)

select
    order_key,
    client_id,
    client_key,
    event_no::integer as event_no,
    event_id,
    event_at,
    event_day,
    started_at,
    starts_after_its_end,
    is_activity,
    spelling,
    state,
    state_no,
    message,
    user_id,
    case
        when origin_basis = 'origin' then stated_origin
        when origin_basis = 'none' then 'Unknown'
        when origin_basis = 'named_user' or (origin_basis = 'message' and says_more) then 'Manual'
        else 'System'
    end as origin,
    origin_basis,
    repeats_state,
    repeats_state and coalesce(says_more, false) and started_at is null as is_note,
    is_routine,
    origin = 'Manual' and (is_note or not is_routine) as is_intervention,
    if(is_note, null, stage_no) as stage_no,
    if(is_note, null, rollback_to) as rollback_to,
    is_cancelled and not is_note as is_cancellation,
    first_added_at,
    source_system,
    columns('^kept_')
from ordered
