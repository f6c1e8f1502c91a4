-- One row per organization and day with a stock count.
-- model: global, stored
-- key: organization_id, snapshot_date
select
    organization_id,
    snapshot_date,
    count(distinct struct_pack(variant_id, shop_id)) as positions
from stg_stock_counts
group by all
order by all
