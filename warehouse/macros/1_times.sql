-- Times and durations.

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

create macro passes_at(promise) as if(is_bare_day(promise), days_after(promise, 1), promise);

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

-- An outlier date that is more than 180 days from its order's other times enters no duration.
create macro unless_outlier(duration, per_day, has_outlier_date) as
if(has_outlier_date and duration > 180 * per_day, null, duration);

-- The order's own date wins, unless it is a bare day and the events give the time on that day.
create macro own_or_event(own, by_event) as
case
    when own is null then by_event
    when by_event is null or by_event <= own then own
    when own = date_trunc('day', by_event) then by_event
    else own
end;

create macro is_on_a_later_day(moment, other) as
case when moment > other then moment::date > other::date else false end;

create macro days_differ(own, by_event) as
case when own <> by_event then own::date <> by_event::date else false end;

create macro hours_until(since, now_at) as
if(since > now_at, 0, (epoch_us(now_at) - epoch_us(since)) / 3.6e9);

create macro hours_so_far(since, now_at, has_outlier_date) as
unless_outlier(hours_until(since, now_at), 24, has_outlier_date);

create macro hours_after(moment, hours) as moment + to_microseconds((hours * 3.6e9)::bigint);

-- A band of times by its name in days and weeks, which working hours do not come in.
create macro band_name(band, from_hrs, to_hrs) as
case
    when coalesce(getvariable('clock'), '') <> 'working' then band
    when to_hrs is null then 'Over ' || from_hrs || ' h'
    else from_hrs || '–' || to_hrs || ' h'
end;

-- The working hours from the start of int_calendar to a moment, given the row of the moment's day.
-- The days before it hold all of last night's shift, of which some may still be to come.
create macro working_hours_at(moment, its_day) as
its_day.worked_hrs_before - coalesce(hours_until(moment, its_day.last_night_ends_at), 0)
+ least(hours_until(its_day.opens_at, moment), its_day.worked_hrs);

create macro in_words(hours) as
if(hours < 72, printf('%.1f h', hours), printf('%.1f days', hours / 24));

create macro count_of_days(days) as
printf('%.0f day', floor(days)::double) || if(floor(days) = 1, '', 's');
