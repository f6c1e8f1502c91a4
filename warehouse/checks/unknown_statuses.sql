-- warning: With no ship date, only the status says if an order is open, and some fit no list
select distinct 'the status ' || spelling as example
from stg_statuses
semi join stg_open_lists using (import_no)
inner join stg_files using (import_no)
inner join stg_words using (spelling)
where
    last_column_no < stage_number('shipped')
    and stage_no is null and not is_open and not is_cancelled
