-- One row per state or status as it is spelled, with what it means.
-- Working this out once per spelling spares a pattern match on every row.
-- model: global, stored
-- key: spelling
-- needs: stg_spellings
select
    spelling,
    word,
    -- It is shown as the first file with it mostly spelled it, so no later file renames it.
    first(spelling) over (
        partition by state_word(spelling)
        order by first_import asc, events_in_first_import desc, spelling asc
    ) as state,
    dense_rank() over (order by state_word(spelling))::integer as state_no,
    meaning,
    stage_number(meaning)::tinyint as stage_no,
    rollback_to,
    exists(
        select 1 from set_origin_words
        where kind = 'state' and stg_meanings.word like pattern
    ) as is_routine
from stg_meanings
order by spelling
