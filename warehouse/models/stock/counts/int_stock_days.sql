-- One row per organization and day with a stock count.
-- model: global, stored
-- key: organization_id, snapshot_date
select
    organization_id,
    snapshot_date,
    count(*) as positions
from int_counts
group by all
order by all
