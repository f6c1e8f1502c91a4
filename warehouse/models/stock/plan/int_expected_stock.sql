-- One row per position and quantity that is on order by another source than the inbound lines: the
-- list of incoming stock, or the count. Inbound lines may be the same units.
-- model: global, view
-- key: none
with lists as (
    select distinct organization_id from stg_incoming
),

-- An open line says all that is on order, so it takes the place of the other source in whole.
open_lines as (
    select * from int_placed_stock
    where source in ('open', 'unknown') and is_on_order and units > 0
)

select
    position_key, organization_id, variant_id, source, po_id, names_shop, units, expected_date,
    after_days,
    if(delivery_status = 'overdue', 'overdue', 'listed') as delivery_kind
from int_placed_stock
anti join open_lines using (organization_id, variant_id, po_id)
where source = 'list' and is_on_order and units > 0
union all by name
select
    position_key, organization_id, variant_id, 'count' as source, 'undated' as delivery_kind,
    on_order_qty as units, lead_days as after_days
from int_stock_now
anti join lists using (organization_id)
anti join (
    select position_key from open_lines
    where (ordered_on > plan_day) is not true
) as known_to_count using (position_key)
-- Of a position that later counts lack, it has come in by now.
where on_order_qty > 0 and plan_day - last_counted_on <= lead_days
