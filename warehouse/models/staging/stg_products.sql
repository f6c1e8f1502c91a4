-- One row per product. One without a lead time has its supplier's.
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
    coalesce(src_products.lead_time_days, supplier_days) as lead_time_days,
    pack_size,
    min_order_qty,
    sells_like,
    list_import is not null as is_listed,
    columns('^kept_')
from src_products
left join (
    select organization_id, supplier_id, lead_time_days as supplier_days from stg_suppliers
) as suppliers using (organization_id, supplier_id)
