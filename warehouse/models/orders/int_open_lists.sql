-- One row per import that lists open orders: a status in it says open, and none says that an order
-- has left or is over. In such a file, a status that is in no list means open too.
select import_no
from (select import_no, unnest(statuses) as spelling from src_files) as statuses
inner join int_words using (spelling)
group by import_no
having bool_or(is_open) and not bool_or(is_cancelled or coalesce(stage_no >= 4, false))
order by import_no
