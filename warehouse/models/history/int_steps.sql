-- One row per event that is no note: the wait before it, and the work in it where its start is
-- known.
-- model: per order, stored
-- key: order_key, event_no
-- needs: src_order_events
with in_turn as (
    select
        order_key, client_id, event_no, event_day, event_at, state, state_no, origin, user_id,
        started_at, repeats_state,
        coalesce(started_at, event_at) as began_at,
        (row_number() over history)::integer as step_no,
        lead(event_no) over history is null as is_last,
        lag(state_no) over history as previous_state_no,
        lag(event_at) over history as previous_end,
        lag(if(repeats_state, null, event_at) ignore nulls) over history as state_entered_at,
        columns('^kept_')
    from int_events
    where not is_note
    window history as (partition by order_key order by event_no)
),

orders as (
    select
        order_key,
        placed_at::date as ordered_on,
        not is_cancelled and needs_shipping as has_durations,
        outlier_before,
        outlier_after
    from int_order_stages
    left join int_outlier_orders using (order_key)
),

names as (
    select distinct state_no as previous_state_no, state as previous_state from stg_words
)

select
    in_turn.* exclude (
        started_at, repeats_state, previous_state_no, previous_end, state_entered_at
    ),
    previous_state,
    ordered_on,
    coalesce(started_at < previous_end, false) as overlaps_previous,
    -- Whether an outlier date is at either end of the wait or the work.
    event_at > outlier_after or least(previous_end, began_at) < outlier_before as is_beside_outlier,
    unless_outlier(hours_until(previous_end, began_at), 24, is_beside_outlier) as wait_hrs,
    unless_outlier(hours_until(started_at, event_at), 24, is_beside_outlier) as work_hrs,
    unless_outlier(
        hours_until(least(previous_end, began_at), event_at), 24, is_beside_outlier
    ) is null
        as spans_outlier_gap,
    -- How long the order had been in the state that this step ends.
    case
        when has_durations and not repeats_state
            then
                unless_outlier(
                    hours_until(state_entered_at, event_at), 24, outlier_after is not null
                )
    end as stay_hrs
from in_turn
inner join orders using (order_key)
left join names using (previous_state_no)
