-- One row per site that ships and carrier that delivers: what an hour outside working time counts
-- for it. That is how often it finishes orders in such an hour, against a working hour, and at most
-- 1.
-- model: global, stored
-- key: company_id, goal_no, handler
-- needs: int_pending_goals
with endings as (
    select
        company_id, goal_no, handler,
        epoch(ended_at) / 3600 as elapsed_hrs,
        working_hours_at(ended_at, days) as working_hrs,
        days.is_worked
        and (ended_at = days.begins_at or ended_at between days.opens_at and days.closes_at)
        or coalesce(ended_at <= days.last_night_ends_at, false) as is_in_working_time
    from int_risk_orders
    asof inner join int_calendar as days on ended_at >= days.begins_at
    where is_learned_from and is_done
),

weights as (
    select
        company_id, goal_no, handler,
        count(*) as orders,
        max(working_hrs) - min(working_hrs) as hours_on,
        max(elapsed_hrs) - min(elapsed_hrs) - hours_on as hours_off,
        (count(*) filter (not is_in_working_time) + 1) / nullif(round(hours_off), 0) as rate_off,
        (count(*) filter (is_in_working_time) + 1) / nullif(round(hours_on), 0) as rate_on,
        clamped(rate_off / rate_on) as off_weight
    from endings
    group by grouping sets ((company_id, goal_no, handler), (company_id, goal_no))
),

handlers as (
    select distinct company_id, goal_no, handler from int_risk_orders
)

select
    handlers.*,
    coalesce(own.off_weight, everyone.off_weight, 1) as off_weight
from handlers
left join weights as own
    on
        handlers.company_id = own.company_id and handlers.goal_no = own.goal_no
        and handlers.handler = own.handler and own.orders >= 30
left join weights as everyone
    on
        handlers.company_id = everyone.company_id and handlers.goal_no = everyone.goal_no
        and everyone.handler is null
