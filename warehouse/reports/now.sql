-- How far the data goes: the earliest and the latest Now among the selected orders' clients.
select
    segment,
    min(now_local) as earliest_now,
    max(now_local) as latest_now
from selected
group by segment
