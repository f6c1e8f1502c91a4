-- Why orders missed. Each miss is in one row, and those without a reason are under `unknown`.
select
    segment,
    miss_reason,
    party,
    is_excused,
    count(*) as orders,
    count(*) filter (is_not_on_time(outcome)) as not_on_time,
    count(*) filter (not is_otif) as not_otif
from selected
group by segment, miss_reason, party, is_excused
