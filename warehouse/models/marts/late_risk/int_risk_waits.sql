-- One row per such order, goal and stage that it has reached: the hours from there, on its
-- handler's clock. An order that is still under way counts up to Now. A route is a company, goal
-- and stage.
-- model: global, stored
-- key: order_key, route_no
-- needs: int_pending_goals
with endings as (
    select
        *,
        -- A day without a time stands for any hour of it, and not for its first.
        if(is_done and is_bare_day(ended_at), (hash(order_id, 'hour') % 24)::integer + 0.5, 0)
            as extra_hrs,
        least(ended_at + to_seconds(3600 * extra_hrs), greatest(now_at, ended_at)) as end_moment
    from int_risk_orders
),

moments as (
    select
        order_key, goal_no, off_weight,
        unnest([end_moment, deadline] || stage_times) as moment,
        unnest(range(2 + len(stage_times))) as place
    from endings
    inner join int_risk_clocks using (company_id, goal_no, handler)
),

readings as (
    select
        order_key, goal_no,
        list(
            (1 - off_weight) * working_hours_at(moment, days) + off_weight * epoch(moment) / 3600
            order by place
        ) as hours
    from moments
    asof left join int_calendar as days on moment >= days.begins_at
    group by order_key, goal_no
),

stages as (
    select
        int_risk_orders.*,
        hours[1] as at_end,
        hours[2] as at_deadline,
        hours[3:] as at_stages,
        unnest(range(1, goal_no)) as stage_no
    from int_risk_orders
    inner join readings using (order_key, goal_no)
),

waits as (
    select
        *,
        dense_rank() over (order by company_id, goal_no, stage_no) as route_no,
        stage_times[stage_no] as entered_at,
        at_stages[stage_no] as at_entry,
        list_min(at_stages[stage_no + 1:]) as at_next_stage
    from stages
    where
        entered_at is not null
        and (entered_at <= ended_at or not is_done or is_bare_day(ended_at))
),

-- Recent weeks count most, so that a slowdown shows within days. Slow routes remember longer.
memories as (
    select
        route_no,
        greatest(21 * 24, 2 * median(hours_until(entered_at, ended_at))) as half_life_hrs
    from waits
    where is_learned_from and is_done
    group by route_no
    having count(*) >= 30
)

select
    order_key,
    route_no,
    is_done,
    is_learned_from,
    -- It is asked about from its last stage that has enough history.
    is_asked_about and stage_no = max(stage_no) over (partition by order_key, goal_no)
        as is_asked_about,
    greatest(at_end - at_entry, 0) as waited_hrs,
    greatest(least(at_next_stage, at_end) - at_entry, 0) as in_stage_hrs,
    at_deadline - at_entry as deadline_hrs,
    if(at_deadline >= at_stages[1], at_deadline - at_stages[1], null) as promised_hrs,
    -- By its start, as by its end those still under way would outweigh those that have finished.
    pow(0.5, hours_until(entered_at, now_at) / half_life_hrs) as weight,
    pow(0.5, hours_until(ended_at, now_at) / half_life_hrs) as weight_by_end
from waits
inner join memories using (route_no)
