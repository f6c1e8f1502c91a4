-- One row per order of which a complete list of open orders no longer holds anything.
-- model: per order, stored
-- key: order_key
-- needs: stg_unlisted_items
select
    order_key,
    client_id,
    max(listed_until) as listed_until
from stg_unlisted_items
semi join stg_order_keys using (order_key)
where is_order_finished
group by order_key, client_id
order by order_key
