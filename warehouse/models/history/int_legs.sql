-- view
-- One row per leg of an order that is not cancelled.
with cycles as not materialized (
    select
        *,
        if(picked_at is null, 1, 2) as before_packed,
        if(packed_at is null, before_packed, 3) as before_shipped,
        if(shipped_at is null, before_shipped, 4) as before_delivered
    from int_order_cycles
    where not is_cancelled
),

legs (order_key, from_no, to_no, started_at, ended_at, seconds) as (
    select order_key, 1, 2, order_placed_at, picked_at, to_picked_sec
    from cycles
    union all
    select
        order_key, before_packed, 3, coalesce(picked_at, order_placed_at), packed_at, to_packed_sec
    from cycles
    union all
    select
        order_key, before_shipped, 4, coalesce(packed_at, picked_at, order_placed_at), shipped_at,
        to_shipped_sec
    from cycles
    union all
    select
        order_key, before_delivered, 5, coalesce(shipped_at, packed_at, picked_at, order_placed_at),
        delivered_at, to_delivered_sec
    from cycles
)

select
    order_key,
    from_no,
    to_no,
    stage_name(from_no) as from_stage,
    stage_name(to_no) as to_stage,
    started_at::date as started_on,
    ended_at::date as ended_on,
    seconds / 3600 as hours
from legs
where seconds is not null
