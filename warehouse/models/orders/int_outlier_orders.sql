-- One row per order that has an outlier date.
-- model: per order, stored
-- key: order_key
select
    order_key,
    int_order_stages.client_id,
    if(last_at > outlier_after, last_at, first_at)::date as outlier_day,
    outlier_before,
    outlier_after
from int_order_stages
inner join stg_client_watermarks using (client_key)
where last_at > outlier_after or first_at < outlier_before
order by order_key
