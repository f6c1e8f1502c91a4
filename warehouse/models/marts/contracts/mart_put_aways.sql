-- One row per receipt, with how far its client's inbound data goes. It is made by the inbound
-- build, and is all that contracts know of it.
-- model: global, stored
-- key: order_key, arrived_at
-- needs: src_inbound
select
    order_key,
    receipts.client_id,
    arrived_instant as arrived_at,
    put_away_at::timestamptz as done_at,
    now_at
from mart_receipts as receipts
inner join stg_order_keys using (order_key)
inner join int_client_now using (client_key)
-- A receipt that was taken back has nothing to put away.
where (units_received < 0) is not true
