-- One row per order with open deadlines that have not passed. This is all that a partition is told
-- of Now, so it is built again only when one of them does pass.
-- model: per order, stored
-- key: order_key
select
    order_key,
    int_open_deadlines.client_id,
    list_sort(list(deadline)) as coming_deadlines
from int_open_deadlines
inner join int_client_now using (client_key)
where not is_past(now_at, deadline)
group by all
order by order_key
