-- One row per import in which a status says open, and whether it is a list of open orders: one in
-- which none says that an order has left. In such a list, a status in no list means open too.
-- model: global, stored
-- key: import_no
select
    import_no,
    not bool_or(coalesce(stage_no >= stage_number('shipped'), false)) as is_open_list
from (select import_no, unnest(statuses) as spelling from src_files) as statuses
inner join stg_words using (spelling)
group by import_no
having bool_or(is_open)
order by import_no
