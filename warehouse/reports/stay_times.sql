-- Each finished stay of an order in a state.
select segment, company_id, order_id, client_name, state, next_state, ended_on, hours as stay_hrs
from selected
inner join mart_order_numbers using (order_key)
