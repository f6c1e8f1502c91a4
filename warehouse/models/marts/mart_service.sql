-- One row per order in `orders`: its outcome, and the facts that service figures add up.
-- model: per order, view
-- key: order_key
select
    verdicts.* exclude (done_days_late, overdue_day),
    greatest(done_days_late, months.now_day - overdue_day) as days_late,
    months.is_covered,
    if(outcome in ('on_time', 'late', 'early'), outcome = 'on_time', null) as is_on_time,
    case
        when not months.is_covered then null
        when outcome = 'on_time' then coalesce(is_in_full, otif_flag)
        when is_not_on_time(outcome) then false
    end as is_otif
from int_order_verdicts as verdicts
inner join int_otif_months as months using (client_key, due_month)
