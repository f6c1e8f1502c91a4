-- How an order turned out, and the rates over orders.

-- Grace is in calendar days, and a promise without a time stays one across a change of the clocks.
create macro with_grace(promise, grace_days) as
case
    when grace_days = 0 then promise
    when is_bare_day(promise) then days_after(promise, grace_days)
    else promise + to_days(grace_days)
end;

-- A day that a night shift works lasts until that shift ends, `overnight_sec` after midnight.
create macro with_night(due_day, overnight_sec) as
if(overnight_sec > 0, (due_day::date + 1 + to_seconds(overnight_sec))::timestamptz, due_day);

create macro is_too_early(done_at, promise, early_days) as
if(early_days is null, false, done_at::date < promise::date - early_days);

-- The deadline is the promise with its grace, and is `ahead` until it has passed. listed_until is
-- set once the order has left a complete list of open orders.
create macro judge(deadline, done_at, is_early, has_happened, is_recorded, ahead, listed_until) as
case
    when deadline is null then 'unknown'
    when is_early then 'early'
    when done_at is not null then if(is_past(done_at, deadline), 'late', 'on_time')
    when has_happened then 'unknown'
    when listed_until is not null then if(is_past(listed_until, deadline), 'late', 'unknown')
    when ahead then 'pending'
    when is_recorded then 'overdue'
    else 'unknown'
end;

create macro is_not_on_time(outcome) as outcome in ('late', 'overdue', 'early');

create macro is_judged(outcome) as outcome in ('on_time', 'late', 'overdue', 'early');

-- An order is as bad as its worst line.
create macro severity(outcome) as
list_position(['on_time', 'unknown', 'pending', 'early', 'late', 'overdue'], outcome);

create macro outcome_of(severity) as
['on_time', 'unknown', 'pending', 'early', 'late', 'overdue'][severity];

-- Too much on one line does not make up for too little on another. What is weighed or measured
-- may be short by less than a hundredth of a unit.
create macro units_short(ordered, picked) as
if(
    round(ordered - greatest(picked, 0), 6) < 0.01, 0, greatest(ordered - greatest(picked, 0), 0)
);

-- Whether a line is in full by its client's terms.
create macro is_enough(ordered, picked, short_pct) as
round(units_short(ordered, picked) - greatest(ordered, 0) * short_pct / 100, 6) <= 0;

create macro is_forgiven(ordered, picked, short_pct) as
units_short(ordered, picked) > 0 and is_enough(ordered, picked, short_pct);

-- Overdue orders count against the rate; leaving them out would reward not shipping at all.
create macro on_time_rate(outcome) as
pct(count(*) filter (outcome = 'on_time'), count(*) filter (is_judged(outcome)));

-- A net rate leaves out the orders that missed it and are excused.
create macro net_judged(is_met, is_excused) as
count(is_met) filter (is_met or is_excused is not true);

create macro net_rate(is_met, is_excused) as
pct(count(*) filter (is_met), net_judged(is_met, is_excused));

create macro covers_most(covered, judged) as covered > 0 and covered >= coalesce(judged, 0) / 2;

-- Whether OTIF covers at least half of the judged orders. Otherwise on time leads.
create macro is_mostly_otif(is_otif, outcome) as
covers_most(count(is_otif), count(*) filter (is_judged(outcome)));

-- Whether an order met the leading measure. It is empty for one that is not judged.
create macro is_met(has_otif, is_otif, outcome) as
case
    when has_otif then is_otif
    when is_judged(outcome) then outcome = 'on_time'
end;

create macro is_likely(late_risk) as late_risk >= 0.5;

create macro measure_number(measure) as
list_position(
    [
        'otif_pct', 'on_time_pct', 'in_full_pct', 'unit_fill_pct', 'line_accuracy_pct',
        'put_away_pct'
    ],
    measure
);

-- A rate as it is written, which is never rounded to 0 or 100. `step` is 0.1 or 0.01.
create macro as_shown(share, step) as
round(
    if(share > 0 and share < 100, least(greatest(share, step), 100 - step), share)::decimal(12, 8)
    * (1 / step)::integer
) * step;

-- Whether something was done within so many hours of its arrival. What is still waiting has missed
-- once they have passed. Where only one of two moments has a time of day, the other may be any time
-- on its day, and the answer is empty unless it holds for them all.
create macro is_done_within(arrived_at, done_at, now_at, hours) as
case
    when is_bare_day(arrived_at) and is_bare_day(coalesce(done_at, now_at))
        then
            case
                when 24 * (coalesce(done_at, now_at)::date - arrived_at::date) > hours then false
                when done_at >= arrived_at then true
            end
    when epoch(coalesce(done_at, now_at)) - epoch(passes_at(arrived_at)) > 3600 * hours then false
    when epoch(passes_at(done_at)) - epoch(arrived_at) between 0 and 3600 * hours then true
end;
