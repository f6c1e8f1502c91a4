-- One row per order that has a stray date.
-- model: per order, stored
-- key: order_key
select
    order_key,
    int_order_stages.client_id,
    if(last_at > stray_after, last_at, first_at)::date as stray_day,
    stray_before,
    stray_after
from int_order_stages
inner join stg_client_watermarks using (client_key)
where last_at > stray_after or first_at < stray_before
order by order_key
