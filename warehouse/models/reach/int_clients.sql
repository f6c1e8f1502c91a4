-- One row per client within a company.
-- model: global, stored
-- key: client_key
select distinct * from stg_part_clients
order by client_key
