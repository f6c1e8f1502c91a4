-- One row per quantity that a file says is coming, has come or will not come, whatever the counts
-- say. Its `source` is a list of incoming stock, a receipt, or the state of the inbound line that
-- it is the rest of. `known_on` is the latest day that its files can know of.
-- model: global, view
-- key: none
with without_shops as (
    select organization_id, 'default' as only_shop from int_shop_counts
    group by organization_id
    having bool_and(shop_id = 'default' or not is_recent)
),

-- Where the counts name no shop at all, they are of whatever site a line names.
lines as (
    select
        int_inbound_lines.* exclude (shop_id, first_added_at),
        coalesce(only_shop, shop_id) as shop_id,
        first_added_at as added_at
    from int_inbound_lines
    left join without_shops using (organization_id)
    where variant_id is not null
),

receipts as (
    select *, unnest(lines.receipts) as receipt from lines
)

select
    organization_id, variant_id, shop_id, po_id, quantity, received_qty, expected_date,
    'list' as source, listed_at::date as known_on
from stg_incoming
union all by name
select
    organization_id, variant_id, shop_id, po_id, supplier_id, ordered_on, added_at,
    units_to_come as quantity, due_on as expected_date, state as source, known_on, now_day
from lines
where units_to_come > 0 and (state = 'open' or due_on is not null)
union all by name
select
    organization_id, variant_id, shop_id, po_id, supplier_id, ordered_on, added_at,
    units_ordered - units_received as quantity, received_on as expected_date, state as source
from lines
where state in ('finished', 'cancelled') and units_ordered > units_received
union all by name
select
    organization_id, variant_id, shop_id, po_id, supplier_id, ordered_on, added_at,
    receipt.units as quantity,
    -- Without a date, all that is known is that it came after it was ordered.
    coalesce(receipt.received_on, ordered_on) as expected_date,
    'receipt' as source
from receipts
where receipt.units > 0
