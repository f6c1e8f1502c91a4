-- One row per pending order: the chance that it is still not done when its promise passes.
-- model: global, stored
-- key: order_key
-- needs: int_pending_goals
with pending as (
    select
        order_key,
        goal_no,
        now_at,
        deadline,
        off_weight
    from int_risk_orders
    inner join int_risk_clocks using (company_id, goal_no, handler)
    where is_asked_about
),

timed as (
    select
        order_key,
        goal_no,
        least(coalesce(cycles.stage_no, stage_number('order_placed')), goal_no - 1) as stage_no,
        hours_so_far(cycles.stage_instant, now_at, cycles.has_outlier_date) as age_hrs,
        now_at,
        hours_until(now_at, deadline) as left_hrs,
        working_hours_at(deadline, last_day) - working_hours_at(now_at, first_day) as working_hrs,
        off_weight < 0.5 and working_hrs < left_hrs - 0.05 as is_partly_idle
    from pending
    left join int_order_cycles as cycles using (order_key)
    asof left join int_calendar as first_day on now_at >= first_day.begins_at
    asof left join int_calendar as last_day on deadline >= last_day.begins_at
)

select
    order_key,
    dimensions.company_id,
    dimensions.order_id,
    stage_name(stage_no) as stage,
    verdicts.due_date,
    round(late_risk, 4) as late_risk,
    concat_ws(
        ' ',
        ['Ordered', 'Picked', 'Packed', 'Shipped'][stage_no] || ' ' || in_words(age_hrs) || ' ago.',
        'It has ' || in_words(left_hrs)
        || if(goal_no = stage_number('shipped'), ' left to ship', ' left to arrive')
        || if(is_partly_idle, printf(', %.1f h of it working time.', working_hrs), '.'),
        coalesce(
            printf('By comparable orders, its chance of a miss is %.0f%%.', 100 * late_risk),
            'Too little history to give a chance; sorted by time left.'
        )
    ) as reason,
    left_hrs,
    dimensions.client_id,
    dimensions.client_name,
    dimensions.site_name,
    now_at as now_instant
from timed
inner join mart_open_dimensions as dimensions using (order_key)
inner join (select order_key, due_date from int_order_verdicts) as verdicts using (order_key)
left join int_late_risks using (order_key)
