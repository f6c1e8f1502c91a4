-- One row per client within a company.
-- model: global, stored
-- key: client_key
select distinct
    client_key,
    home_company(company_id, client_id) as company_id,
    client_id
from stg_order_keys
order by client_key
