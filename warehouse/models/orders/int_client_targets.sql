-- One row per client with orders: its targets.
select
    client_id,
    coalesce(src_clients.otif_target_pct, set_service.otif_target_pct) as otif_target_pct,
    src_clients.on_time_target_pct,
    src_clients.in_full_target_pct
from (select distinct client_id from int_order_keys) as with_orders
left join src_clients using (client_id)
cross join set_service
order by client_id
