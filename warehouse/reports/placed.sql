-- How many orders were placed, and how many of them are cancelled.
select
    segment,
    count(*) as orders,
    count(*) filter (is_cancelled) as cancelled
from selected
group by segment
