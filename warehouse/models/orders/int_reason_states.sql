-- One row per rule for a reason and each spelling of a state or status that it asks for.
-- model: global, stored
-- key: reason_no, spelling
-- needs: stg_spellings
select
    reason_no,
    spelling
from set_reasons
inner join stg_words on word like state_pattern
order by all
