-- One row per row of each organization's latest list of incoming stock, with what is still to come.
-- model: global, view
-- key: none
select
    organization_id,
    variant_id,
    shop_id,
    po_id,
    case
        when
            plain(po_status) in ('received', 'fullyreceived', 'fullybilled') or exists (
                select 1 from set_stage_words
                where
                    meaning in ('cancelled', 'abandoned', 'closed', 'delivered')
                    and plain(po_status) like pattern
            )
            then 0
        else greatest(quantity - greatest(received_qty, 0), 0)
    end as quantity,
    greatest(received_qty, 0) as received_qty,
    local_day(expected_date) as expected_date,
    last_added_at as listed_at
from src_incoming_stock
