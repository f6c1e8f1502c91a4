-- One row per finished stay of an order in a state. Cancelled orders are left out.
-- model: per order, stored
-- key: none
with changes as (
    select
        order_key,
        state_no,
        lead(state_no) over history as next_state_no,
        lead(event_day) over history as ended_on,
        (lead(epoch_us(event_at)) over history - epoch_us(event_at)) / 3.6e9 as hours
    from int_events
    where not repeats_state
    window history as (partition by order_key order by event_no)
),

names as (
    select distinct
        state_no,
        state
    from stg_words
)

select
    changes.order_key,
    stages.client_id,
    left_state.state,
    entered_state.state as next_state,
    changes.ended_on,
    changes.hours
from changes
inner join int_order_stages as stages on changes.order_key = stages.order_key
inner join names as left_state on changes.state_no = left_state.state_no
inner join names as entered_state on changes.next_state_no = entered_state.state_no
left join int_stray_orders as strays on changes.order_key = strays.order_key
where
    not stages.is_cancelled and stages.needs_shipping
    and unless_stray(changes.hours, 24, strays.order_key is not null) is not null
