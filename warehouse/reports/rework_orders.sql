-- Each order and step that recurs in it.
select segment, company_id, order_id, client_name, ordered_on, state, repeats, extra_hrs
from selected
inner join mart_order_numbers using (order_key)
