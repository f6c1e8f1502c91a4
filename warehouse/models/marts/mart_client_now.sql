-- One row per client within a company, with its Now, and whether a failing source holds that back.
-- model: global, view
-- key: company_id, client_id
select
    company_id,
    client_id,
    now_at::timestamp as now_local,
    is_held_back
from int_client_now
