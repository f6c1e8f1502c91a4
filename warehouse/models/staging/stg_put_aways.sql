-- One row per receipt that says both when it arrived and when it was put away.
-- model: per order, stored
-- key: none
-- needs: src_receipts
select
    order_key,
    client_id,
    arrived_at,
    instant(put_away_at) as put_away_at
from stg_receipts
inner join stg_order_keys using (company_id, order_id)
where arrived_at is not null and put_away_at is not null
