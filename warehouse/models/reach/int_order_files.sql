-- One row per order, line or history: the imports that gave it first, last, or one of its times.
-- model: per order, view
-- key: none
select order_key, client_key, imports from stg_orders
union all
select order_key, client_key, imports from stg_lines
union all
select order_key, client_key, imports from int_order_events
