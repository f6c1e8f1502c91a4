-- Today's list in figures. Snoozed orders count only as such.
select
    segment,
    count(*) filter (not is_snoozed) as orders,
    count(*) filter (not is_snoozed and can_be_saved) as savable_orders,
    count(*) filter (not is_snoozed and need = 'due_today') as due_today,
    count(*) filter (not is_snoozed and need = 'likely_to_miss') as likely_to_miss,
    count(*) filter (not is_snoozed and need = 'was_due') as was_due,
    count(*) filter (not is_snoozed and need = 'overdue') as overdue_orders,
    count(*) filter (is_snoozed) as snoozed_orders,
    max(list_day) as list_day
from selected
group by segment
