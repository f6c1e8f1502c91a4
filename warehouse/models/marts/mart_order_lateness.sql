-- One row per order: how late it is, to group and filter by.
-- model: per order, view
-- key: order_key
select
    order_key,
    case
        when outcome = 'on_time' then 'not late'
        when outcome = 'early' then 'early'
        when outcome not in ('late', 'overdue') then 'unknown'
        when days_late = 0 then '0 days'
        when days_late = 1 then '1 day'
        when days_late <= 3 then '2 to 3 days'
        when days_late <= 7 then '4 to 7 days'
        when days_late > 7 then '8 days or more'
        else 'unknown'
    end as days_late_band
from stg_order_keys
left join mart_service using (order_key)
