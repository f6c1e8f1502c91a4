-- One row per entry of the terms for this direction, numbered in the order of the settings.
-- model: global, stored
-- key: terms_no
select
    terms_no,
    terms ->> 'client_id' as client_id,
    terms ->> 'supplier_id' as supplier_id,
    terms ->> 'order_type' as order_type,
    terms ->> 'service_level' as service_level,
    terms ->> 'on_time_basis' as on_time_basis,
    terms ->> 'promise' as promise,
    (terms ->> 'grace_days')::integer as grace_days,
    (terms ->> 'early_days')::integer as early_days,
    (terms ->> 'short_pct')::double as short_pct
from settings
cross join unnest((document -> 'terms')::json[]) with ordinality as listed (terms, terms_no)
