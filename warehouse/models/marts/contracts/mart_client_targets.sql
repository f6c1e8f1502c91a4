-- One row per client and measure with a target: the client's own in the settings, else that of the
-- list of clients, else the one that the settings have for every client.
-- model: global, stored
-- key: client_id, measure
-- needs: set_targets or src_clients
with clients as (
    select client_id from int_client_now
    union distinct
    select client_id from mart_put_aways
),

listed as (
    select
        client_id,
        unnest(['otif_pct', 'on_time_pct', 'in_full_pct']) as measure,
        unnest([otif_target_pct, on_time_target_pct, in_full_target_pct]) as target_pct
    from stg_clients
    cross join build
    -- A client's own targets are for what is sent to it.
    where direction = 'outbound'
),

offered as (
    select
        clients.client_id,
        set_targets.* exclude (client_id),
        if(set_targets.client_id is null, 3, 1) as precedence
    from clients
    inner join set_targets on coalesce(set_targets.client_id, clients.client_id) = clients.client_id
    union all by name
    select *, 2 as precedence from listed
    where target_pct is not null
)

select
    offered.* exclude (precedence),
    coalesce(client_name, client_id) as client_name
from offered
left join stg_clients using (client_id)
qualify precedence = min(precedence) over (partition by client_id, measure)
order by client_id, measure
