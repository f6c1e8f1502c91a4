-- One row per import and status or state in it, with what it means in that file.
-- An import is a list of open orders if a status in it says open, and none says that an order has
-- left. In such a list, a status that the settings do not know means open too.
-- model: global, view
-- key: none
with used as (
    select
        import_no, true as is_status, has_status_dates, status_words as given,
        unnest(statuses) as spelling
    from src_imports
    union all
    select
        import_no, false as is_status, false as has_status_dates, state_words as given,
        unnest(states) as spelling
    from src_imports
),

words as (
    select
        import_no,
        is_status,
        has_status_dates,
        coalesce(given[lower(spelling)], stg_words.meaning) as meaning
    from used
    inner join stg_words using (spelling)
)

select
    *,
    status_stage(meaning) >= stage_number('shipped') as has_left,
    count(*) filter (is_status and says_open(meaning)) over of_import > 0
    and count(*) filter (is_status and has_left) over of_import = 0 as is_open_list
from words
window of_import as (partition by import_no)
