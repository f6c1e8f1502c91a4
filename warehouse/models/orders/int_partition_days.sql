-- One row: spans of days that hold every time and due date of the orders, so that a report can pass
-- over a partition. Due dates go by month, or one promise for 2099 would stretch the span to there.
-- model: per partition, stored
-- key: one row
with spans as (
    -- An event's day may be the one written in its file, in another zone.
    select min(first_at)::date - 2 as first_day, max(last_at)::date + 2 as last_day
    from int_order_stages
    union all
    select min(due_date) as first_day, max(due_date) as last_day
    from int_order_verdicts
    group by due_month
)

select coalesce(list([first_day, last_day] order by first_day, last_day), []) as spans
from spans
where first_day is not null
