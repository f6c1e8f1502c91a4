-- One row per status that an order or a line has, and import that gave it.
-- model: global, view
-- key: spelling, import_no
select order_status as spelling, order_status_import as import_no from src_orders
union
select order_status as spelling, order_status_import as import_no from src_order_lines
