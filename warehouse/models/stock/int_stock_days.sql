-- One row per organization and day with a stock count.
select
    organization_id,
    local_day(snapshot_date) as snapshot_date,
    count(distinct struct_pack(variant_id, shop_id)) as positions
from src_stock_snapshot
group by all
order by all
