-- One row per target in the settings.
-- model: global, stored
-- key: client_id, measure
select
    target ->> 'client_id' as client_id,
    target ->> 'measure' as measure,
    (target ->> 'target_pct')::double as target_pct,
    (target ->> 'within_hours')::double as within_hours,
    (target ->> 'credit_per_point')::decimal(18, 4) as credit_per_point,
    (target ->> 'credit_cap')::decimal(18, 4) as credit_cap,
    target ->> 'currency' as currency
from settings
cross join unnest((document -> 'target')::json[]) as listed (target)
