-- Each order that has steps, with its path and its time from end to end.
select
    segment, company_id, order_id, client_name, ordered_on, end_to_end_hrs, outcome, steps, path
from selected
inner join mart_order_numbers using (order_key)
