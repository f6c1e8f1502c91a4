-- One row per line of a placed order: what it has received, and what is still open. `received_on`
-- is known only if a user gave the day. It is overdue once a count of its due day lacks it.
-- model: global, stored
-- key: order_no, variant_id
-- needs: purchase_orders
with counts as (
    select organization_id, max(snapshot_date) as latest_count from int_shop_counts
    group by organization_id
),

by_hand as (
    select order_no, variant_id, min(on_day) as received_on
    from int_purchase_statements
    inner join int_purchase_receipts using (order_no, variant_id)
    where stated_by = 'user' and not is_final and total_qty = received and received > 0
    group by order_no, variant_id
),

changes as (
    select
        order_no, variant_id,
        max(changed_at) filter (change_kind <> 'assumed') as changed_at,
        min(changed_at) filter (change_kind = 'received') as first_receipt_at,
        min(on_day) filter (change_kind = 'cancelled') as cancelled_on
    from purchase_changes
    group by order_no, variant_id
)

select
    lines.* exclude (supplier_id, product_name, ahead_qty),
    -- An earlier release kept neither with an order.
    if(buyer_name is null, products.supplier_id, lines.supplier_id) as supplier_id,
    coalesce(lines.product_name, products.product_name) as product_name,
    latest_count, received_on, changed_at, first_receipt_at, cancelled_on,
    received as units_received,
    by_counts as received_by_counts,
    round(greatest(awaited - received, 0), 3) as units_to_come,
    -- A product that later counts lack has no step for them.
    if(last_day >= latest_count, received - in_count, 0) as uncounted_qty,
    last_day as last_receipt_day,
    case
        when units_to_come > 0 then 'placed'
        when received > 0 then 'received'
        else 'cancelled'
    end as po_status,
    coalesce(
        units_to_come > 0 and expected_date <= latest_count and unknown_until < latest_count,
        false
    ) as is_overdue
from stg_placed_lines as lines
inner join int_purchase_receipts using (order_no, organization_id, variant_id)
left join by_hand using (order_no, variant_id)
left join changes using (order_no, variant_id)
left join counts using (organization_id)
left join stg_products as products using (organization_id, variant_id)
