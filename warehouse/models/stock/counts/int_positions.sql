-- One row per position that was ever counted, or is planned without a count. position_key stands
-- for it within a build.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with positions as (
    select organization_id, variant_id, shop_id from stg_stock_counts
    union
    select organization_id, variant_id, shop_id from int_uncounted_positions
)

select
    organization_id,
    variant_id,
    shop_id,
    row_number() over (order by organization_id, variant_id, shop_id)::integer as position_key
from positions
