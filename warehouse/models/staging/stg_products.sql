-- One row per product.
-- model: global, view
-- key: organization_id, variant_id
select
    organization_id,
    variant_id,
    product_name,
    brand_id,
    category_id,
    supplier_id,
    unit_cost,
    unit_price,
    lead_time_days,
    columns('^kept_')
from src_products
