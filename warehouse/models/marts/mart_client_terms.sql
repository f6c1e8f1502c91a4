-- One row per kind of order that terms can name: the client's name, the targets and the terms.
-- model: global, stored
-- key: terms_key
-- needs: src_order_keys
with targets as (
    select
        client_id,
        any_value(target_pct) filter (measure = 'otif_pct') as otif_target_pct,
        any_value(target_pct) filter (measure = 'on_time_pct') as on_time_target_pct,
        any_value(target_pct) filter (measure = 'in_full_pct') as in_full_target_pct
    from mart_client_targets
    group by client_id
),

given as (
    select
        int_client_terms.*,
        coalesce(targets.otif_target_pct, set_service.otif_target_pct) as given_otif_pct,
        coalesce(targets.on_time_target_pct, set_service.on_time_target_pct) as given_on_time_pct,
        coalesce(targets.in_full_target_pct, set_service.in_full_target_pct) as given_in_full_pct
    from int_client_terms
    left join targets using (client_id)
    cross join set_service
)

select distinct
    terms_key,
    client_id,
    coalesce(client_name, client_id) as client_name,
    for_order_type,
    for_service_level,
    on_time_basis,
    promise,
    grace_days,
    early_days,
    short_pct,
    given_otif_pct,
    given_on_time_pct,
    given_in_full_pct,
    coalesce(given_otif_pct, 95) as otif_target_pct,
    -- An order that is OTIF is both on time and in full, so these must reach at least its target.
    coalesce(given_on_time_pct, given_otif_pct, 95) as on_time_target_pct,
    coalesce(given_in_full_pct, given_otif_pct, 95) as in_full_target_pct
from given
left join (select client_id, client_name from stg_clients) as names using (client_id)
order by terms_key
