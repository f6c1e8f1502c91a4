-- One row per order that has a stray date.
-- model: per order, stored
-- key: order_key
select
    order_key,
    client_id,
    if(last_at > stray_after, last_at, first_at)::date as stray_day,
    stray_before,
    stray_after
from int_order_stages
inner join int_feeds using (client_key)
inner join int_feed_limits using (feed_no)
where last_at > stray_after or first_at < stray_before
order by order_key
