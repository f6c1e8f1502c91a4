-- One row per order in `orders`: its outcome, and the facts that service figures add up.
-- model: per order, view
-- key: order_key
select
    verdicts.* exclude (done_days_late, overdue_day),
    order_date::date as ordered_on,
    greatest(done_days_late, months.now_day - overdue_day) as days_late,
    case
        when outcome = 'on_time' then 'not late'
        when outcome = 'early' then 'early'
        when outcome not in ('late', 'overdue') then null
        when days_late = 0 then '0 days'
        when days_late = 1 then '1 day'
        when days_late <= 3 then '2 to 3 days'
        when days_late <= 7 then '4 to 7 days'
        when days_late > 7 then '8 days or more'
    end as days_late_band,
    months.is_covered,
    if(outcome in ('on_time', 'late', 'early'), outcome = 'on_time', null) as is_on_time,
    case
        when not months.is_covered then null
        when outcome = 'on_time' then coalesce(is_in_full, otif_flag)
        when is_not_on_time(outcome) then false
    end as is_otif
from int_order_verdicts as verdicts
inner join int_otif_months as months using (client_key, due_month)
