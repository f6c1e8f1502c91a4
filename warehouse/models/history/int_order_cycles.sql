-- One row per order to ship that has an order date, an event or an open status: its legs, and where
-- it stands. A leg starts at the nearest earlier stage that the order has.
-- model: per order, stored
-- key: order_key
with early_legs as (
    select
        *,
        case
            when delivered_at is not null then stage_number('delivered')
            when shipped_at is not null then stage_number('shipped')
            when packed_at is not null then stage_number('packed')
            when picked_at is not null then stage_number('picked')
            else stage_number('order_placed')
        end as stage_no,
        seconds_between(placed_at, picked_at) as to_picked_sec,
        next_start(placed_at, picked_at, to_picked_sec) as packing_from,
        seconds_between(packing_from, packed_at) as to_packed_sec
    from int_order_stages
    where (placed_at is not null or is_still_open) and (needs_shipping or is_cancelled)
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
)

select
    order_key,
    legs.client_id,
    client_key,
    placed_at::timestamp as order_placed_at,
    picked_at::timestamp as picked_at,
    packed_at::timestamp as packed_at,
    shipped_at::timestamp as shipped_at,
    delivered_at::timestamp as delivered_at,
    greatest(
        placed_at, legs.picked_at, legs.packed_at, legs.shipped_at, legs.delivered_at, last_event_at
    )::timestamp as last_updated_at,
    coalesce(legs.delivered_at, delivery_from) as stage_instant,
    placed_at as placed_instant,
    packing_from,
    shipping_from,
    delivery_from,
    stage_no,
    is_cancelled,
    not is_cancelled and int_finished_orders.order_key is null
    and (greatest(stage_no, status_stage_no) < last_stage_no or is_still_open) as is_waiting,
    int_outlier_orders.order_key is not null as has_outlier_date,
    is_waiting and greatest(stage_no, status_stage_no) < stage_number('shipped') as waits_to_ship,
    unless_outlier(legs.to_picked_sec, 86400, has_outlier_date) as to_picked_sec,
    unless_outlier(legs.to_packed_sec, 86400, has_outlier_date) as to_packed_sec,
    unless_outlier(legs.to_shipped_sec, 86400, has_outlier_date) as to_shipped_sec,
    unless_outlier(legs.to_delivered_sec, 86400, has_outlier_date) as to_delivered_sec,
    unless_outlier(seconds_between(placed_at, legs.shipped_at), 86400, has_outlier_date)
        as placed_to_shipped_sec,
    unless_outlier(seconds_between(placed_at, legs.delivered_at), 86400, has_outlier_date)
        as placed_to_delivered_sec,
    placed_at is not null and (
        (legs.picked_at is not null and legs.to_picked_sec is null)
        or (legs.packed_at is not null and legs.to_packed_sec is null)
        or (legs.shipped_at is not null and legs.to_shipped_sec is null)
        or (legs.delivered_at is not null and legs.to_delivered_sec is null)
    ) as is_out_of_sequence
from legs
left join int_outlier_orders using (order_key)
left join int_finished_orders using (order_key)
