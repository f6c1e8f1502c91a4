-- warning: Statuses in a list of open orders fit no stage, so they count as open. See Settings
select distinct 'the status ' || spelling as example
from (
    select order_status as spelling, order_status_import as import_no from src_orders
    union
    select order_status as spelling, order_status_import as import_no from src_order_lines
) as statuses
semi join int_open_lists using (import_no)
inner join int_words using (spelling)
where stage_no is null and not is_open
