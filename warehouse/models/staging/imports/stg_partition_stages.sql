-- One row per client: its row of stg_client_stages. So a new client changes no other partition.
-- model: per partition, stored
-- key: client_key
-- needs: src_order_keys
select * from stg_client_stages
semi join stg_partition_clients using (client_key)
order by client_key
