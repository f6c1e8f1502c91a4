-- One row: the years of the first and the last time of any order. It seldom changes, and so neither
-- does the calendar.
-- model: global, stored
-- key: one row
select
    year(min(first_at)) as first_year,
    year(max(last_at)) as last_year
from int_order_stages
