-- One row per client within a company.
select distinct
    client_key,
    home_company(company_id, client_id) as company_id,
    client_id
from int_order_keys
order by client_key
