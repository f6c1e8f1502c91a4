-- One row: the days of the week that are worked, and the holidays.
-- model: global, stored
-- key: one row
select
    (document -> 'working_days')::varchar[] as working_days,
    (document -> 'holidays')::date[] as holidays
from settings
