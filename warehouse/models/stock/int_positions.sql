-- One row per position that was ever counted. position_key stands for it within a build.
select
    organization_id,
    variant_id,
    shop_id,
    row_number() over (order by organization_id, variant_id, shop_id)::integer as position_key
from (select distinct organization_id, variant_id, shop_id from src_stock_snapshot) as counted
