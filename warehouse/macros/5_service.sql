-- How an order turned out, and the rates over orders.

-- listed_until is set once the order has left a complete list of open orders.
create macro judge(promise, done_at, has_happened, is_recorded, now_at, listed_until) as
case
    when promise is null then 'unknown'
    when done_at is not null then if(is_past(done_at, promise), 'late', 'on_time')
    when has_happened then 'unknown'
    when listed_until is not null then if(is_past(listed_until, promise), 'late', 'unknown')
    when not is_past(now_at, promise) then 'pending'
    when is_recorded then 'overdue'
    else 'unknown'
end;

-- An order is as bad as its worst line.
create macro severity(outcome) as
list_position(['on_time', 'unknown', 'pending', 'late', 'overdue'], outcome);

create macro outcome_of(severity) as
['on_time', 'unknown', 'pending', 'late', 'overdue'][severity];

-- Too much on one line does not make up for too little on another. What is weighed or measured
-- may be short by less than a hundredth of a unit.
create macro units_short(ordered, picked) as
if(
    round(ordered - greatest(picked, 0), 6) < 0.01, 0, greatest(ordered - greatest(picked, 0), 0)
);

-- Overdue orders count against the rate; leaving them out would reward not shipping at all.
create macro on_time_rate(outcome) as
pct(
    count(*) filter (outcome = 'on_time'),
    count(*) filter (outcome in ('on_time', 'late', 'overdue'))
);

-- Whether OTIF covers at least half of the judged orders. Otherwise on time leads.
create macro is_mostly_otif(is_otif, outcome) as
count(is_otif) > 0
and count(is_otif) >= count(*) filter (outcome in ('on_time', 'late', 'overdue')) / 2;

-- Whether an order met the leading measure. It is empty for one that is not judged.
create macro is_met(has_otif, is_otif, outcome) as
case
    when has_otif then is_otif
    when outcome in ('on_time', 'late', 'overdue') then outcome = 'on_time'
end;

create macro is_likely(late_risk) as late_risk >= 0.5;
