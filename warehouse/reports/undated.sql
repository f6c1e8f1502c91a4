-- How many orders have no date at all, and so are in no period.
select
    segment,
    count(*) filter (due_date is null) as orders
from selected
group by segment
