-- One row: what an hour of manual work costs, and the minutes that steps take by hand.
-- model: global, view
-- key: one row
select
    (document ->> 'hourly_cost')::double as hourly_cost,
    map_entries((document -> 'minutes_by_hand')::map (varchar, double)) as entries
from settings
