-- One row per pending order: the chance that it is still not done when its promise passes.
-- model: per order, stored
-- key: order_key
with pending as (
    select
        outcomes.order_key,
        outcomes.due_date,
        dimensions.company_id,
        dimensions.order_id,
        dimensions.client_id,
        dimensions.client_name,
        dimensions.site_name,
        goal_number(outcomes.promise_basis) as goal_no,
        least(coalesce(cycles.stage_no, stage_number('order_placed')), goal_no - 1) as stage_no,
        cycles.age_hrs,
        hours_until(
            now_at, next_promise_at + to_days(is_bare_day(next_promise_at)::integer)
        ) as left_hrs
    from int_order_verdicts as outcomes
    inner join mart_order_dimensions as dimensions using (order_key)
    left join int_order_cycles as cycles using (order_key)
    inner join int_client_now on outcomes.client_key = int_client_now.client_key
    where outcomes.outcome = 'pending'
),

-- Kept apart, or the rates would first be joined to all orders.
with_peers as materialized (
    select pending.*, peers
    from pending
    inner join int_order_peers using (order_key, goal_no)
),

risks as (
    select
        order_key,
        exp(-sum(finished_per_hour * greatest(
            least(age_hrs + left_hrs, (band + 1) ** 2) - greatest(age_hrs, band ** 2), 0
        ))) as late_risk
    from with_peers
    inner join int_finish_rates using (company_id, goal_no, stage_no, peers)
    where history_orders >= 30 and age_hrs is not null
    group by order_key
)

select
    order_key,
    company_id,
    order_id,
    stage_name(stage_no) as stage,
    due_date,
    round(late_risk, 4) as late_risk,
    concat_ws(
        ' ',
        ['Ordered', 'Picked', 'Packed', 'Shipped'][stage_no] || ' ' || in_words(age_hrs) || ' ago.',
        'It has ' || in_words(left_hrs)
        || if(goal_no = stage_number('shipped'), ' left to ship.', ' left to arrive.'),
        coalesce(
            printf('Of comparable orders, %.0f%% took longer.', 100 * late_risk),
            'Too little history to give a chance; sorted by time left.'
        )
    ) as reason,
    left_hrs,
    client_id,
    client_name,
    site_name
from pending
left join risks using (order_key)
