-- One row per purchase order that was placed here and product, over all its shops. No count up to
-- `unknown_until` can know of it.
-- model: global, view
-- key: order_no, variant_id
select
    order_no, organization_id, variant_id, placed_on, placed_at, supplier_id,
    supplier_name, supplier_address, buyer_name, deliver_to, product_name, unit_cost, currency,
    po_number(order_no) as po_id,
    round(sum(quantity), 3) as units_ordered,
    list(struct_pack(shop_id, quantity) order by shop_id) as shops,
    coalesce(max(ahead_qty), 0) as ahead_qty,
    max(expected_date) as expected_date,
    max(counted_on) as counted_on,
    greatest(max(counted_on), max(placed_on) - 1) as unknown_until
from purchase_orders
group by all
