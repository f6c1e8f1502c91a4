-- One row per client with orders: its name and the terms that its orders are judged by.
-- model: global, stored
-- key: client_id
select distinct
    client_id,
    coalesce(client_name, client_id) as client_name,
    on_time_basis,
    promise,
    grace_days,
    early_days,
    short_pct
from int_client_terms
left join stg_clients using (client_id)
order by client_id
