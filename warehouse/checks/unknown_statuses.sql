-- warning: With no ship date, only the status says if an order is open, and some fit no list
select distinct 'the status ' || spelling as example
from (
    select order_status as spelling, order_status_import as import_no from src_orders
    union
    select order_status as spelling, order_status_import as import_no from src_order_lines
) as statuses
semi join stg_open_lists using (import_no)
inner join src_files using (import_no)
inner join stg_words using (spelling)
where
    last_column_no < stage_number('shipped')
    and stage_no is null and not is_open and not is_cancelled
