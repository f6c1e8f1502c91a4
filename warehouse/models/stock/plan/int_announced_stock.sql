-- One row per quantity that a file says is coming or has come, whatever the counts say. Its
-- `source` is a list of incoming stock, an inbound line's state, or a receipt. `known_on` is the
-- latest day that its files can know of.
-- model: global, view
-- key: none
with lines as (
    select
        organization_id, po_id, variant_id,
        bool_or(state = 'cancelled' or (state = 'open' and units_to_come > 0)) as says_what_comes,
        sum(coalesce(units_ordered, units_received)) as units
    from int_inbound_lines
    where state <> 'unknown'
    group by organization_id, po_id, variant_id
),

receipts as (
    select
        organization_id, variant_id, shop_id, po_id, supplier_id, ordered_on,
        unnest(receipts) as receipt
    from int_inbound_lines
    where variant_id is not null
)

select
    organization_id, variant_id, shop_id, po_id, quantity, expected_date, 'list' as source,
    listed_at::date as known_on
from stg_incoming
left join lines using (organization_id, po_id, variant_id)
-- A receipt for a smaller quantity is a part of the order, and the list may have the rest.
where quantity > 0 and (says_what_comes or lines.units >= quantity) is not true
union all by name
select
    organization_id, variant_id, shop_id, po_id, units_to_come as quantity, due_on as expected_date,
    state as source, known_on, now_day, ordered_on, supplier_id
from int_inbound_lines
anti join (select *, 'unknown' as state from stg_incoming) as listed
    using (organization_id, po_id, variant_id, state)
where variant_id is not null and units_to_come > 0 and (state = 'open' or due_on is not null)
union all by name
select
    organization_id, variant_id, shop_id, po_id, supplier_id, receipt.units as quantity,
    -- Without a date, all that is known is that it came after it was ordered.
    coalesce(receipt.received_on, ordered_on) as expected_date,
    'receipt' as source
from receipts
where receipt.units > 0
