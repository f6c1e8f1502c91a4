-- Definitions that several models and reports share.

-- Times are stored as written. Models work with instants, and the session's zone makes them local.
create macro instant(written) as
case
    when written.offset_min is null then written.wall::timestamptz
    else (written.wall - to_minutes(written.offset_min)) at time zone 'UTC'
end;

create macro local_day(written) as
if(written.offset_min is null, written.wall::date, instant(written)::date);

create macro is_bare_day(moment) as moment = date_trunc('day', moment);

create macro days_after(moment, days) as (moment::date + ceil(days)::integer)::timestamptz;

-- A promise without a time lasts to the end of its day.
create macro is_past(moment, promise) as
case
    when moment <= promise then false
    when moment::date = promise::date then not is_bare_day(promise)
    else moment > promise
end;

-- Empty where it would be negative, but a day without a time may follow any time on that day.
create macro seconds_between(earlier, later) as
case
    when later >= earlier then (epoch_us(later) - epoch_us(earlier)) / 1e6
    when is_bare_day(later) and later::date = earlier::date then 0
end;

-- As warehouses count a cycle time, but in elapsed time, so that a change of clocks adds none.
create macro hour_marks_between(earlier, later) as
floor((epoch(later) - epoch(earlier) + epoch(earlier::timestamp) % 3600) / 3600)::bigint;

-- The leg after one that counted as 0 starts where that one did, and not at midnight before it.
create macro next_start(start, reached, seconds) as
if(seconds = 0, start, coalesce(reached, start));

-- States and messages are compared by their letters and digits alone.
create macro plain(words) as regexp_replace(lower(words), '[^\pL\pN]', '', 'g');

create macro plain_pattern(words) as
replace(regexp_replace(lower(words), '[^\pL\pN*]', '', 'g'), '*', '%');

-- Items keep the gaps between their words, so that `* fee` fits SERVICE-FEE and not COFFEE.
create macro item_words(item) as trim(regexp_replace(lower(item), '[^\pL\pN*]+', ' ', 'g'));

-- In a rule only * is special.
create macro like_pattern(rule) as replace(regexp_replace(rule, '([%_!])', '!\1', 'g'), '*', '%');

create macro pct(part, whole) as 100.0 * part / nullif(whole, 0);

create macro stage_name(stage_no) as
['order_placed', 'picked', 'packed', 'shipped', 'delivered', 'closed'][stage_no];

create macro stage_number(stage) as
list_position(['order_placed', 'picked', 'packed', 'shipped', 'delivered', 'closed'], stage);

-- These take a status's meaning, which is the name of a list in the stages setting.
create macro status_stage(meaning) as
stage_number(if(meaning = 'under_way', 'shipped', meaning))::tinyint;

create macro says_open(meaning) as
coalesce(meaning in ('open', 'order_placed', 'picked', 'packed'), false);

create macro says_cancelled(meaning, has_left) as
coalesce(meaning = 'cancelled' or (meaning = 'abandoned' and not has_left), false);

-- The stage by which a promise is kept.
create macro goal_number(promise_basis) as
if(promise_basis = 'delivery', stage_number('delivered'), stage_number('shipped'));

create macro granularity_name(granularity) as
if(
    lower(coalesce(granularity, 'daily')) in ('day', 'days', 'd', '1d', 'daily'),
    'daily',
    lower(granularity)
);

-- Where two clients use one order number, the later one's order goes to a company of its own.
create macro own_company(company_id, client_id) as
if(company_id = 'default', client_id, client_id || ' (' || company_id || ')');

-- The other way: for its Now and its files, such an order still belongs with the client's others.
create macro home_company(company_id, client_id) as
case
    when company_id = client_id then 'default'
    when prefix(company_id, client_id || ' (') then company_id[length(client_id) + 3:-2]
    else company_id
end;

-- A stray date that is more than 180 days from its order's other times enters no duration.
create macro unless_stray(duration, per_day, has_stray_date) as
if(has_stray_date and duration > 180 * per_day, null, duration);

-- A merged row's `arrival` is its first import's position and its row number, as one number.
create macro import_of(arrival) as (arrival >> 32)::integer;

-- A field that can be the order's or its lines' is the order's, until a later file of orders gives
-- it line by line.
create macro of_order(given, order_import, lines_import) as
if(lines_import > order_import, null, given);

-- A value given for the whole order replaces what its lines had before. If it then stops being the
-- order's, those lines keep it as their own.
create macro of_line(given, line_import, for_order, order_import, lines_import) as
case
    when for_order is null or order_import <= line_import then given
    when lines_import > order_import then for_order
end;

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

-- The order's own date wins, unless it is a bare day and the events give the time on that day.
create macro own_or_event(own, by_event) as
case
    when own is null then by_event
    when by_event is null or by_event <= own then own
    when own = date_trunc('day', by_event) then by_event
    else own
end;

create macro days_differ(own, by_event) as
case when own <> by_event then own::date <> by_event::date else false end;

-- Too much on one line does not make up for too little on another. What is weighed or measured
-- may be short by less than a hundredth of a unit.
create macro units_short(ordered, picked) as
if(
    round(ordered - greatest(picked, 0), 6) < 0.01, 0, greatest(ordered - greatest(picked, 0), 0)
);

create macro rate(flag) as pct(count(*) filter (flag), count(flag));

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

-- Half the G statistic, which grows as one rate is more surely above another. By chance it exceeds
-- a bar less often than e to the minus that bar, also for small counts.
create macro log_likelihood(hits, tries) as
if(hits > 0, hits * ln(greatest(hits, 1) / greatest(tries, 1)), 0)
+ if(tries > hits, (tries - hits) * ln(greatest(tries - hits, 1) / greatest(tries, 1)), 0);

create macro evidence_above(hits, tries, other_hits, other_tries) as
if(
    hits::double * other_tries > other_hits::double * tries,
    log_likelihood(hits, tries) + log_likelihood(other_hits, other_tries)
    - log_likelihood(hits + other_hits, tries + other_tries),
    0
);

create macro hours_until(since, now_at) as
if(since > now_at, 0, (epoch_us(now_at) - epoch_us(since)) / 3.6e9);

-- How many standard errors one rate lies above another, on the arcsine scale, which also holds
-- for rates near 0 and 1 and for small groups.
create macro z_of_rates(hits, tries, other_hits, other_tries) as
case
    when tries > 0 and other_tries > 0
        then
            2
            * (
                asin(sqrt((hits + 0.375) / (tries + 0.75)))
                - asin(sqrt((other_hits + 0.375) / (other_tries + 0.75)))
            )
            / sqrt(1 / (tries + 0.5) + 1 / (other_tries + 0.5))
end;

-- In a smoothed mean, each week counts this much against the latest.
create macro week_weight(weeks_ago, half_life_weeks) as pow(0.5, weeks_ago / half_life_weeks);

-- The weights of the last so many days, added up.
create macro weighted_days(days, half_life_weeks) as
7 * (1 - week_weight(days // 7, half_life_weeks)) / (1 - week_weight(1, half_life_weeks))
+ days % 7 * week_weight(days // 7, half_life_weeks);

create macro sell_through(sold, stock) as
greatest(sold, 0) / nullif(greatest(sold, 0) + greatest(stock, 0), 0);

-- Rounding first keeps 44.000000001 from becoming 45.
create macro whole_units(units) as ceil(round(units, 6));

create macro clamped(share) as case when share < 0 then 0 when share > 1 then 1 else share end;

create macro in_words(hours) as
if(hours < 72, printf('%.1f h', hours), printf('%.1f days', hours / 24));

create macro count_of_days(days) as
printf('%.0f day', floor(days)::double) || if(floor(days) = 1, '', 's');
