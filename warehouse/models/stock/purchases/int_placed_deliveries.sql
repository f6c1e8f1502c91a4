-- One row per position and placed line that is not yet in its count, and another for what it has
-- received since. `quantity` is without the units that a file has on order too, and `units` with.
-- model: global, stored
-- key: none
-- needs: purchase_orders
with claims as (
    -- If none of its shops is counted any more, the others share it by their demand.
    select
        lines.*, unlisted_qty, position_key, plan_day, lead_days,
        coalesce(list_sum([own['quantity'] for own in shops if own['shop_id'] = shop_id]), 0)
        + 1e-9 * (coalesce(daily_demand, 0) + 1e-6) as claim
    from int_purchase_lines as lines
    inner join int_purchase_matches using (order_no, organization_id, variant_id)
    inner join int_stock_now as stock using (organization_id, variant_id)
),

shares as (
    select *, claim / sum(claim) over (partition by order_no, variant_id) as share from claims
),

parts as (
    select
        *,
        unnest([false, true]) as has_come,
        unnest([units_to_come, uncounted_qty]) as part_qty,
        unnest([least(unlisted_qty, units_to_come), greatest(unlisted_qty - units_to_come, 0)])
            as unlisted_part
    from shares
)

select
    position_key, organization_id, variant_id, order_no, po_id,
    supplier_id as ordered_from,
    round(part_qty * share, 4) as units,
    round(unlisted_part * share, 4) as quantity,
    case when has_come then 'received' when is_overdue then 'overdue' else 'marked' end
        as delivery_kind,
    if(has_come, last_receipt_day, parts.expected_date) as expected_date,
    case
        when has_come then greatest(last_receipt_day - plan_day - 1, 0)
        when is_overdue then lead_days
        -- However old the count is, it is no later than another order would be.
        else greatest(least(parts.expected_date - plan_day, lead_days), 0)
    end as after_days,
    counted_on >= plan_day as is_planned_from_this_count,
    unknown_until < plan_day as is_known_to_count
from parts
where round(part_qty * share, 4) > 0
