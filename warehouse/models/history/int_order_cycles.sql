-- One row per order that has an order date or an event: its legs, and where it stands.
-- A leg starts at the nearest earlier stage that the order has.
with early_legs as (
    select
        *,
        case
            when delivered_at is not null then 5
            when shipped_at is not null then 4
            when packed_at is not null then 3
            when picked_at is not null then 2
            else 1
        end as stage_no,
        seconds_between(placed_at, picked_at) as to_picked_sec,
        next_start(placed_at, picked_at, to_picked_sec) as packing_from,
        seconds_between(packing_from, packed_at) as to_packed_sec
    from int_order_stages
    where placed_at is not null
),

late_legs as (
    select
        *,
        next_start(packing_from, packed_at, to_packed_sec) as shipping_from,
        seconds_between(shipping_from, shipped_at) as to_shipped_sec
    from early_legs
),

legs as (
    select
        *,
        next_start(shipping_from, shipped_at, to_shipped_sec) as delivery_from,
        seconds_between(delivery_from, delivered_at) as to_delivered_sec
    from late_legs
),

companies as (
    select
        company_id,
        max(stage_no) as last_stage_no
    from legs
    group by company_id
)

select
    order_key,
    client_id,
    placed_at::timestamp as order_placed_at,
    picked_at::timestamp as picked_at,
    packed_at::timestamp as packed_at,
    shipped_at::timestamp as shipped_at,
    delivered_at::timestamp as delivered_at,
    greatest(
        placed_at, legs.picked_at, legs.packed_at, legs.shipped_at, legs.delivered_at, last_event_at
    )::timestamp as last_updated_at,
    placed_at as placed_instant,
    coalesce(legs.delivered_at, delivery_from) as stage_instant,
    stage_no,
    is_cancelled,
    not is_cancelled and greatest(stage_no, status_stage_no) < last_stage_no as is_waiting,
    greatest(stage_no, status_stage_no) < 4 as is_unshipped,
    to_picked_sec,
    to_packed_sec,
    to_shipped_sec,
    to_delivered_sec,
    seconds_between(placed_at, legs.shipped_at) as placed_to_shipped_sec,
    seconds_between(placed_at, legs.delivered_at) as placed_to_delivered_sec,
    (legs.picked_at is not null and to_picked_sec is null)
    or (legs.packed_at is not null and to_packed_sec is null)
    or (legs.shipped_at is not null and to_shipped_sec is null)
    or (legs.delivered_at is not null and to_delivered_sec is null) as is_out_of_sequence
from legs
inner join companies using (company_id)
