-- One row per open inbound order with quantities: the units of its open lines not yet received.
-- model: global, stored
-- key: order_key
-- needs: src_inbound
select
    order_key,
    client_id,
    sum(units_to_come) as units_to_come
from int_inbound_lines
inner join int_open_orders using (order_key)
where units_ordered is not null
group by order_key, client_id
order by order_key
