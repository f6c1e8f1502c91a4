-- One row per entry of the terms, numbered in the order of the settings.
-- model: global, stored
-- key: terms_no
with listed as (
    select
        unnest((document -> 'terms')::json[]) as terms,
        generate_subscripts((document -> 'terms')::json[], 1) as terms_no
    from settings
)

select
    terms_no,
    terms ->> 'client_id' as client_id,
    terms ->> 'on_time_basis' as on_time_basis,
    terms ->> 'promise' as promise,
    (terms ->> 'grace_days')::integer as grace_days,
    (terms ->> 'early_days')::integer as early_days,
    (terms ->> 'short_pct')::double as short_pct
from listed
