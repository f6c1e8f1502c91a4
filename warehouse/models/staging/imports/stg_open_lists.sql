-- One row per import in which a status says open, and whether it is a list of open orders: one in
-- which none says that an order has left. In such a list, a status in no list means open too.
-- model: per part, view
-- key: import_no
select
    import_no,
    not bool_or(coalesce(status_stage(meaning) >= stage_number('shipped'), false)) as is_open_list
from stg_import_words
where is_status
group by import_no
having bool_or(says_open(meaning))
