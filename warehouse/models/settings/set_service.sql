-- One row: the settings that judge an order.
-- model: global, stored
-- key: one row
select
    document ->> 'on_time_basis' as on_time_basis,
    (document ->> 'otif_target_pct')::double as otif_target_pct,
    (document ->> 'on_time_target_pct')::double as on_time_target_pct,
    (document ->> 'in_full_target_pct')::double as in_full_target_pct
from settings
