-- One row: the days of the week and the hours that are worked, and the holidays. A night shift
-- closes on the next day, `overnight_sec` after midnight.
-- model: global, stored
-- key: one row
with given as (
    select
        document,
        string_split(coalesce(document ->> 'working_hours', '00:00-24:00'), '-') as hours
    from settings
)

select
    (document -> 'working_days')::varchar[] as working_days,
    (document -> 'holidays')::date[] as holidays,
    epoch((hours[1] || ':00')::interval)::integer as opens_sec,
    epoch((hours[2] || ':00')::interval)::integer + if(hours[2] < hours[1], 86400, 0) as closes_sec,
    greatest(closes_sec - 86400, 0) as overnight_sec
from given
