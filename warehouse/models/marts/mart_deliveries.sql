-- One row per position and delivery that it is waiting for.
-- model: global, view
-- key: none
select
    position_key, int_deliveries.organization_id, variant_id, shop_id,
    product_name, brand_id, category_id, supplier_id,
    quantity, expected_date, delivery_kind, order_no, after_days
from int_deliveries
inner join int_stock_now using (position_key)
