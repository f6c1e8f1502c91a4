-- How many pending orders are expected to miss their promise.
select
    segment,
    count(*) as pending,
    sum(late_risk) as expected_late,
    count(*) filter (is_likely(late_risk)) as likely_late,
    count(late_risk) as with_a_chance
from selected
group by segment
