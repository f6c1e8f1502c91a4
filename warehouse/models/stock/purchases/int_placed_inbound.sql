-- One row per placed line as an inbound line, unless the user's own inbound files have it. An order
-- with a receipt without a day is not judged. Where most of a supplier's receipts are such, only
-- its misses could be, so its open orders are not judged either.
-- model: global, stored
-- key: order_no, variant_id
-- needs: purchase_orders
with lines as (
    select *, units_received > 0 and received_on is null as is_undated
    from int_purchase_lines
    semi join int_unreported_lines using (order_no, variant_id)
),

judged as (
    select
        *,
        not bool_or(is_undated) over (partition by order_no) and (
            count(received_on) over (partition by order_no) > 0
            or count(*) filter (is_undated) over supplier <= count(received_on) over supplier
        ) as can_be_judged
    from lines
    window supplier as (partition by organization_id, supplier_id)
)

select
    order_no, organization_id, po_id, supplier_id, placed_on, variant_id, units_ordered, unit_cost,
    currency,
    -- What is cancelled only after a delivery has fallen short.
    if(
        po_status = 'cancelled' and changed_at > min(first_receipt_at) over (partition by order_no),
        'closed', po_status
    ) as po_status,
    if(len(shops) = 1, nullif(shops[1].shop_id, 'default'), null) as shop_id,
    if(can_be_judged, units_received, null) as dated_units,
    if(can_be_judged, received_on, null) as arrived_on,
    if(can_be_judged, expected_date, null) as due_on,
    greatest(latest_count, placed_on, received_on) as known_on
from judged
