-- One row per client within a company, with its Now.
-- model: global, view
-- key: company_id, client_id
select
    company_id,
    client_id,
    now_at::timestamp as now_local
from int_client_now
