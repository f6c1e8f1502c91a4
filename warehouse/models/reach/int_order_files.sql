-- view
-- One row per order, line or history: the imports that gave it first, last, or one of its times.
select order_key, client_key, imports from int_order_fields
union all
select order_key, client_key, imports from int_lines
union all
select order_key, client_key, imports from int_order_events
