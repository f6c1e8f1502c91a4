-- One row: the thresholds for stock.
-- model: global, stored
-- key: one row
select
    (document ->> '$.stock.aged_stock_threshold_days')::integer as aged_stock_threshold_days,
    (document ->> '$.stock.lead_time_days')::integer as assumed_lead_days,
    (document ->> '$.stock.review_days')::integer as review_days,
    (document ->> '$.stock.cover_days')::integer as cover_days,
    (document ->> '$.stock.excess_days')::integer as excess_days,
    (document ->> '$.stock.stock_fresh_days')::integer as stock_fresh_days,
    (document ->> '$.stock.row_drift_pct')::double as row_drift_pct
from settings
