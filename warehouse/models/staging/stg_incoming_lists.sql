-- One row per row of a list of incoming stock, with what is still to come. The `is_current` ones
-- are each organization's latest list. The others are every list, and only there if orders are
-- placed.
-- model: global, view
-- key: none
with lists as (
    select *, true as is_current from src_incoming_stock
    union all by name
    select *, false as is_current from src_past_lists
),

worded as (
    select
        *,
        po_status is not null and exists (
            select 1 from set_stage_words
            where meaning in ('cancelled', 'abandoned') and plain(po_status) like pattern
        ) as is_cancelled,
        coalesce(plain(po_status) in ('received', 'fullyreceived', 'fullybilled'), false)
        or exists (
            select 1 from set_stage_words
            where meaning in ('closed', 'delivered') and plain(po_status) like pattern
        ) as is_finished
    from lists
)

select
    organization_id, variant_id, shop_id, po_id, is_current, is_cancelled, is_finished,
    if(is_cancelled or is_finished, 0, greatest(quantity - greatest(received_qty, 0), 0))
        as quantity,
    greatest(received_qty, 0) as received_qty,
    local_day(expected_date) as expected_date,
    last_added_at as listed_at
from worded
