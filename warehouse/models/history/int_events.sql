-- One row per event, numbered within its order, with its origin and what its state means.
with system_users as (
    select user_id
    from (select distinct user_id from src_order_events) as users
    semi join set_origin_words
        on kind = 'user' and like_escape(lower(user_id), like_pattern(pattern), '!')
),

system_messages as (
    select message
    from (select distinct message from src_order_events) as messages
    semi join set_origin_words on kind = 'message' and plain(message) like pattern
),

read_events as (
    select
        int_order_keys.order_key,
        int_order_keys.client_id,
        int_order_keys.client_key,
        instant(events.event_ts) as event_at,
        local_day(events.event_ts) as event_day,
        events.event_id,
        events.arrival,
        events.last_import,
        events.state as spelling,
        events.message,
        events.user_id,
        int_words.state,
        int_words.state_no,
        int_words.stage_no,
        int_words.rollback_to,
        int_words.is_cancelled,
        int_words.is_routine,
        case
            when events.message = events.state then false
            else plain(events.message) <> int_words.word
        end as says_more,
        case
            when lower(events.origin) in ('system', 'automatic', 'auto', 'batch', 'robot', 'api')
                then 'System'
            when lower(events.origin) in ('manual', 'human', 'user') then 'Manual'
        end as stated_origin,
        case
            when stated_origin is not null then 'origin'
            when system_users.user_id is not null then 'system_user'
            when system_messages.message is not null then 'system_message'
            when events.message is not null then 'message'
            when
                events.user_id is not null
                and exists (
                    select 1 from set_origin_words
                    where kind = 'user'
                )
                then 'named_user'
            else 'none'
        end as origin_basis,
        events.first_added_at,
        events.source_system
    from src_order_events as events
    inner join int_order_keys using (company_id, order_id)
    inner join int_words on events.state = int_words.spelling
    left join system_users on events.user_id = system_users.user_id
    left join system_messages on events.message = system_messages.message
),

ordered as (
    select
        *,
        row_number() over history as event_no,
        coalesce(lag(state_no) over history = state_no, false) as repeats_state
    from read_events
    window history as (
        partition by order_key
        order by event_at, try_cast(event_id as double), event_id, arrival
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
    repeats_state and coalesce(says_more, false) as is_note,
    origin = 'Manual' and (is_note or not is_routine) as is_intervention,
    if(is_note, null, stage_no) as stage_no,
    if(is_note, null, rollback_to) as rollback_to,
    is_cancelled and not is_note as is_cancellation,
    (arrival >> 32)::integer as first_import,
    last_import,
    first_added_at,
    source_system
from ordered
