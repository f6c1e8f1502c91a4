-- One row per organization and day with a stock count.
-- model: global, stored
-- key: organization_id, snapshot_date
-- needs: src_stock_snapshot
select
    organization_id,
    snapshot_date,
    count(*) as positions
from int_counts
where first_uom is not distinct from last_uom
group by all
order by all
