-- One row per client with orders: its targets. An order that is OTIF is both on time and in full,
-- so without targets of their own, these must reach at least OTIF's.
-- model: global, stored
-- key: client_id
select
    client_id,
    coalesce(stg_clients.otif_target_pct, set_service.otif_target_pct) as otif_target_pct,
    coalesce(
        stg_clients.on_time_target_pct, set_service.on_time_target_pct,
        stg_clients.otif_target_pct, set_service.otif_target_pct
    ) as on_time_target_pct,
    coalesce(
        stg_clients.in_full_target_pct, set_service.in_full_target_pct,
        stg_clients.otif_target_pct, set_service.otif_target_pct
    ) as in_full_target_pct
from (select distinct client_id from stg_client_stages) as with_orders
left join stg_clients using (client_id)
cross join set_service
order by client_id
