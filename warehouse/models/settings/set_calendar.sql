-- One row: the days of the week and the hours that are worked, and the holidays.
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
    epoch((hours[2] || ':00')::interval)::integer as closes_sec
from given
