-- One row: the thresholds for stock.
-- model: global, stored
-- key: one row
select
    (document ->> '$.stock.aged_stock_threshold_days')::integer as aged_stock_threshold_days,
    (document ->> '$.stock.lead_time_days')::integer as assumed_lead_days,
    (document ->> '$.stock.lead_times') = 'measured' as measures_lead_times,
    -- Even who orders at any moment must last until tomorrow's order.
    greatest((document ->> '$.stock.review_days')::integer, 1) as review_days,
    (document ->> '$.stock.cover_days')::integer as cover_days,
    (document ->> '$.stock.excess_days')::integer as excess_days,
    (document ->> '$.stock.stock_fresh_days')::integer as stock_fresh_days,
    (document ->> '$.stock.service_level_pct')::double / 100 as service_level,
    (document ->> '$.stock.unmet_demand') = 'lost' as is_lost,
    (document ->> '$.stock.transfers')::boolean as has_transfers,
    (document ->> '$.stock.min_move_qty')::integer as min_move_qty,
    (document ->> '$.stock.row_drift_pct')::double as row_drift_pct
from settings
