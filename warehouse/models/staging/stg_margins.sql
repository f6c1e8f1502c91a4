-- One row per position, day and size with a reported margin.
-- model: global, view
-- key: organization_id, variant_id, shop_id, snapshot_date, size_taxonomy_id
select
    organization_id,
    variant_id,
    shop_id,
    local_day(snapshot_date) as snapshot_date,
    size_taxonomy_id,
    gross_margin_pct
from src_sales_kpis
