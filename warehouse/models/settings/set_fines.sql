-- One row per entry of the terms that sets a fine. It names no client, so limited users see none.
-- model: global, stored
-- key: terms_no
-- needs: set_terms
select
    terms_no,
    (terms ->> 'fine_pct')::decimal(9, 6) as fine_pct,
    (terms ->> 'fine_per_order')::decimal(18, 6) as fine_per_order
from settings
cross join unnest((document -> 'terms')::json[]) with ordinality as listed (terms, terms_no)
where coalesce(fine_pct, fine_per_order) is not null
