-- One row per client in the list of clients.
-- model: global, view
-- key: client_id
select
    client_id,
    client_name,
    client_segment,
    client_tier,
    home_region,
    otif_target_pct,
    on_time_target_pct,
    in_full_target_pct,
    columns('^kept_')
from src_clients
