-- One row per position and delivery that it is waiting for.
-- model: global, view
-- key: none
select
    organization_id, variant_id, shop_id,
    product_name, brand_id, category_id,
    coalesce(ordered_from, supplier_id) as supplier_id,
    quantity, expected_date, delivery_kind, order_no, po_id
from int_deliveries
inner join int_stock_now using (position_key, organization_id, variant_id)
