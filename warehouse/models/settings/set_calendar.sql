-- One row: the days of the week that are worked, and the holidays.
select
    (document -> 'working_days')::varchar[] as working_days,
    (document -> 'holidays')::date[] as holidays
from settings
