-- One row per placed inbound quantity and other `source` that may have the same units on order.
-- model: global, view
-- key: none
with inbound as (
    select * from int_placed_stock
    where source <> 'list'
),

listed as (
    select
        organization_id, variant_id, po_id,
        min(quantity) filter (quantity > 0) as listed_qty,
        sum(coalesce(units_received, 0) + if(delivery_status = 'in_count', units, 0)) as arrived,
        max(known_on) as listed_on
    from int_placed_stock
    where source = 'list'
    group by organization_id, variant_id, po_id
)

-- The list has the lines with its numbers, but not the receipts that it has taken off itself.
select
    position_key, organization_id, variant_id, names_shop, 'list' as source, po_id,
    case
        when inbound.source <> 'receipt' then units
        else units * clamped(1 - arrived / sum(units) filter (inbound.source = 'receipt') over po)
    end as units
from inbound
inner join listed using (organization_id, variant_id, po_id)
where units > 0 and (is_on_order or inbound.source in ('receipt', 'finished', 'cancelled'))
window po as (partition by organization_id, variant_id, po_id)
-- A list may show only what is outstanding, so a smaller, earlier receipt is off it already.
qualify
    inbound.source <> 'receipt' or is_on_order or expected_date >= listed_on or arrived > 0
    or round(sum(inbound.units) over po, 2) >= listed_qty
union all by name
-- The count has what was on order on its day.
select position_key, organization_id, variant_id, names_shop, units, 'count' as source
from inbound
where is_on_order and (ordered_on > plan_day) is not true
