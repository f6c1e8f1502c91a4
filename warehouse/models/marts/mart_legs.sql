-- One row per leg of an order that is not cancelled.
-- model: per order, view
-- key: order_key, to_stage
with cycles as not materialized (
    select
        *,
        if(picked_at is null, 'order_placed', 'picked') as before_packed,
        if(packed_at is null, before_packed, 'packed') as before_shipped,
        if(shipped_at is null, before_shipped, 'shipped') as before_delivered
    from int_order_cycles
    where not is_cancelled
),

legs (order_key, from_stage, to_stage, started_at, ended_at, seconds, started_instant) as (
    select
        order_key, 'order_placed', 'picked',
        order_placed_at, picked_at, to_picked_sec, placed_instant
    from cycles
    union all
    select
        order_key, before_packed, 'packed',
        coalesce(picked_at, order_placed_at), packed_at, to_packed_sec, packing_from
    from cycles
    union all
    select
        order_key, before_shipped, 'shipped',
        coalesce(packed_at, picked_at, order_placed_at), shipped_at, to_shipped_sec, shipping_from
    from cycles
    union all
    select
        order_key, before_delivered, 'delivered',
        coalesce(shipped_at, packed_at, picked_at, order_placed_at), delivered_at,
        to_delivered_sec, delivery_from
    from cycles
)

select
    order_key,
    from_stage,
    to_stage,
    started_at::date as started_on,
    ended_at::date as ended_on,
    seconds / 3600 as hours,
    started_instant
from legs
where seconds is not null
