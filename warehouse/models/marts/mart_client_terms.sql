-- One row per client with orders: its name, its targets and the terms that judge its orders.
-- model: global, stored
-- key: client_id
-- needs: src_order_keys
select distinct
    client_id,
    coalesce(client_name, client_id) as client_name,
    terms.on_time_basis,
    promise,
    grace_days,
    early_days,
    short_pct,
    coalesce(stg_clients.otif_target_pct, set_service.otif_target_pct) as otif_target_pct,
    -- An order that is OTIF is both on time and in full, so these must reach at least its target.
    coalesce(
        stg_clients.on_time_target_pct, set_service.on_time_target_pct,
        stg_clients.otif_target_pct, set_service.otif_target_pct
    ) as on_time_target_pct,
    coalesce(
        stg_clients.in_full_target_pct, set_service.in_full_target_pct,
        stg_clients.otif_target_pct, set_service.otif_target_pct
    ) as in_full_target_pct
from int_client_terms as terms
left join stg_clients using (client_id)
cross join set_service
order by client_id
