-- One row per import and status or state in it, with what it means in that file.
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
)

select
    import_no,
    is_status,
    has_status_dates,
    coalesce(given[lower(spelling)], stg_words.meaning) as meaning
from used
inner join stg_words using (spelling)
