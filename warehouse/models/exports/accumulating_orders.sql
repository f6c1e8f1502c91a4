-- One row per order that has an order date or an event: its stages, and the time between.
-- model: per order, view, exported
-- key: order_key
with stage_events as (
    select
        order_key,
        event_no,
        stage_name(stage_no) as stage,
        strftime(event_at, '%Y-%m-%d %H:%M:%S') as ts,
        row_number() over (partition by order_key, stage_no order by event_no) as attempt
    from int_events
    where stage_no <= stage_number('delivered')
),

retries as (
    select
        order_key,
        to_json(list(struct_pack(stage, ts, attempt) order by event_no))::varchar as attempts
    from stage_events
    where attempt > 1
    group by order_key
)

select
    cycles.order_key,
    stg_order_keys.company_id,
    stg_order_keys.order_id,
    cycles.client_id as customer_id,
    cycles.order_placed_at,
    cycles.picked_at,
    cycles.packed_at,
    cycles.shipped_at,
    cycles.delivered_at,
    if(cycles.is_cancelled, 'cancelled', stage_name(cycles.stage_no)) as current_status,
    coalesce(retries.attempts, '[]') as attempts,
    coalesce(events.rollbacks, 0) as rollbacks,
    last_event.event_id as last_event_id,
    cycles.last_updated_at,
    cycles.is_cancelled or cycles.stage_no = stage_number('delivered') as is_closed,
    cycles.is_out_of_sequence,
    cycles.to_picked_sec as time_to_pick,
    if(cycles.picked_at is null, null, cycles.to_packed_sec) as time_to_pack,
    if(cycles.packed_at is null, null, cycles.to_shipped_sec) as time_to_ship,
    if(cycles.shipped_at is null, null, cycles.to_delivered_sec) as time_to_deliver,
    cycles.placed_to_shipped_sec as time_placed_to_shipped
from int_order_cycles as cycles
inner join stg_order_keys on cycles.order_key = stg_order_keys.order_key
left join int_order_events as events on cycles.order_key = events.order_key
left join int_events as last_event
    on cycles.order_key = last_event.order_key and events.last_event_no = last_event.event_no
left join retries on cycles.order_key = retries.order_key
where cycles.order_placed_at is not null
