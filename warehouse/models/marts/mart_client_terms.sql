-- One row per kind of order that terms can name: the client's name, the targets and the terms.
-- model: global, stored
-- key: terms_key
-- needs: src_order_keys
with targets as (
    -- A client's own targets are for what is sent to it.
    select client_id, otif_target_pct, on_time_target_pct, in_full_target_pct
    from stg_clients
    cross join build
    where direction = 'outbound'
)

select distinct
    terms_key,
    client_id,
    coalesce(client_name, client_id) as client_name,
    for_order_type,
    for_service_level,
    terms.on_time_basis,
    promise,
    grace_days,
    early_days,
    short_pct,
    coalesce(targets.otif_target_pct, set_service.otif_target_pct) as otif_target_pct,
    -- An order that is OTIF is both on time and in full, so these must reach at least its target.
    coalesce(
        targets.on_time_target_pct, set_service.on_time_target_pct,
        targets.otif_target_pct, set_service.otif_target_pct
    ) as on_time_target_pct,
    coalesce(
        targets.in_full_target_pct, set_service.in_full_target_pct,
        targets.otif_target_pct, set_service.otif_target_pct
    ) as in_full_target_pct
from int_client_terms as terms
left join stg_clients using (client_id)
left join targets using (client_id)
cross join set_service
order by terms_key
