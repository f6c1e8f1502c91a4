with happenings as (
    select
        n,
        order_id,
        unnest([
            (order_date, 'Placed', 'Placed', 'webshop', true),
            (checked_at, 'Credit Hold', 'Credit limit exceeded', 'credit_desk', is_held),
            (released_at, 'Released', 'Payment received', 'credit_desk', is_held),
            (released_at, 'Released', 'Released', 'erp', not is_held),
            (
                released_at + interval 1 minute, 'Released',
                one_of(['Address corrected', 'Customer called', 'Quantity changed'], n, 'note'),
                one_of(['service_1', 'service_2', 'service_3'], n, 'agent'),
                chance(n, 'has note') < if(in_last_days(released_at, 80), 0.11, 0.06)
            ),
            (
                released_at + interval 2 minute,
                'Cancelled',
                'Cancelled by customer',
                'service_1',
                is_cancelled
            ),
            (
                released_at + (picked_at - released_at) * 0.5,
                'Picked',
                'Picked',
                'wms',
                is_repicked and not is_cancelled
            ),
            (
                released_at + (picked_at - released_at) * 0.7,
                'Repick',
                'Wrong item found at packing',
                'shift_lead', is_repicked and not is_cancelled
            ),
            (picked_at, 'Picked', 'Picked', 'wms', not is_cancelled),
            (
                picked_at + (packed_at - picked_at) * 0.4, 'Packed', 'Packed', 'wms',
                chance(n, 'repack') < 0.01 and not is_cancelled
            ),
            (
                picked_at + (packed_at - picked_at) * 0.6, 'rollback_to_picked', 'Carton damaged',
                'shift_lead', chance(n, 'repack') < 0.01 and not is_cancelled
            ),
            (packed_at, 'Packed', 'Packed', 'wms', not is_cancelled),
            (shipped_at, 'Shipped', 'Shipped', 'wms', not is_cancelled),
            (delivered_at, 'Delivered', 'Delivered', 'carrier_feed', not is_cancelled)
        ]) as step,
        unnest(range(1, 15)) as event_id
    from planned
)

select
    order_id,
    event_id,
    date_trunc('second', step[1]) as event_ts,
    step[2] as state,
    step[3] as message,
    step[4] as user_id
from happenings
where step[5] and by_now(step[1]) is not null
order by n, event_id
