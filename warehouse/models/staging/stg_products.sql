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
    pct(unit_price - unit_cost, greatest(unit_price, 0)) as list_margin_pct,
    upper(currency) as currency,
    lead_time_days,
    pack_size,
    min_order_qty,
    list_import is not null as is_listed,
    columns('^kept_')
from src_products
