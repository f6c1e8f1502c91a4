-- One row per organization and day with a stock count.
-- model: global, view
-- key: organization_id, snapshot_date
select
    organization_id,
    snapshot_date,
    positions
from int_stock_days
