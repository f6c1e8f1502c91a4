-- One row per row of each import of a layout that lists all open orders.
-- model: per order, view
-- key: none
select
    import_no,
    company_id,
    order_id,
    line_id
from src_listed_items
inner join src_imports using (import_id)
