-- One row per day: whether and when it is worked. This is the one definition of working time.
-- A shift belongs to the day on which it begins, so the calendar starts a day before the orders.
-- It runs ten years past the orders, which holds the longest SLA even at one working day a week.
-- model: global, stored
-- key: on_day
with days as (
    select
        unnest(generate_series(
            make_date(first_year - 1, 12, 31), make_date(last_year + 10, 12, 31), interval 1 day
        )) as midnight
    from int_order_years
),

worked as (
    select
        midnight::date as on_day,
        list_contains(working_days, lower(strftime(midnight, '%a')))
        and not list_contains(holidays, on_day) as is_worked,
        midnight::timestamptz as begins_at,
        (midnight + to_seconds(opens_sec))::timestamptz as opens_at,
        (midnight + to_seconds(closes_sec))::timestamptz as closes_at,
        if(is_worked, hours_until(opens_at, closes_at), 0) as worked_hrs,
        if(is_worked and overnight_sec > 0, closes_at, null) as runs_over_until
    from days
    cross join set_calendar
)

select
    on_day,
    is_worked,
    begins_at,
    opens_at,
    closes_at,
    worked_hrs,
    lag(runs_over_until) over up_to_here as last_night_ends_at,
    count(*) filter (is_worked) over up_to_here as workday_no,
    sum(worked_hrs) over up_to_here - worked_hrs as worked_hrs_before
from worked
window up_to_here as (order by on_day)
order by on_day
