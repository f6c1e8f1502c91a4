-- One row per client within a company.
-- model: per partition, stored
-- key: client_key
-- needs: src_order_keys
select distinct
    client_key,
    home_company(company_id, client_id) as company_id,
    client_id
from (select distinct client_key, company_id, client_id from stg_order_keys) as with_orders
order by client_key
