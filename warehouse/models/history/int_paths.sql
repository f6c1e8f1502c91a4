-- One row per client and path that its orders take.
-- model: global, stored
-- key: client_id, path_key
-- needs: src_order_events
select distinct * from int_partition_paths
order by client_id, path_key
