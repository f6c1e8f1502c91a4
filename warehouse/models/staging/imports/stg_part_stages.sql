-- One row per client: its row of stg_client_stages. So a new client changes no other part.
-- model: per part, stored
-- key: client_key
-- needs: src_order_keys
select * from stg_client_stages
semi join stg_part_clients using (client_key)
order by client_key
