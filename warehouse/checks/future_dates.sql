-- warning: Orders are shipped or delivered in the future, so that column may really be a promise
-- needs: src_order_keys
select 'order ' || order_id as example
from int_order_stages
inner join stg_order_keys using (order_key)
where greatest(shipped_at, delivered_at) > (select (today + 2)::timestamptz from today)
