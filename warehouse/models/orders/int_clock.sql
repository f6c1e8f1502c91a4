-- One row: the day of the refresh, and the Now that it was given, if any.
-- model: global, stored
-- key: one row
select
    clock.as_of,
    today.today::timestamptz as today_at
from clock
cross join today
