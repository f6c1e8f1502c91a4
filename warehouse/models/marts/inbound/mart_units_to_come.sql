-- One row per open inbound order with quantities: the units of its open lines not yet received.
-- model: per order, stored
-- key: order_key
-- needs: src_inbound
select
    lines.order_key,
    lines.client_id,
    sum(greatest(lines.units_ordered - coalesce(lines.units_picked, 0), 0)) as units_to_come
from stg_lines as lines
inner join int_open_orders as orders on lines.order_key = orders.order_key
left join int_line_outcomes as own on lines.line_key = own.line_key
where
    lines.needs_shipping and not lines.is_cancelled and lines.units_ordered is not null
    and coalesce(own.delivery_outcome, orders.outcome) in ('pending', 'overdue')
group by lines.order_key, lines.client_id
