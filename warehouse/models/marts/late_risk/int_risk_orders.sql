-- One row per order and goal (to ship or to deliver) that the late risk learns from or is asked
-- about. It learns from 400 days. Of a company with over 15,000 orders in 90 days, it takes a
-- sample.
-- model: global, stored
-- key: order_key, goal_no
-- needs: int_pending_goals
with with_goals as not materialized (
    select
        stages.*,
        goal_no,
        now_at,
        goal_no = stage_number('shipped') as is_to_ship,
        if(is_to_ship, shipped_at, delivered_at) as done_at,
        epoch(now_at) - epoch(first_at) as age_sec
    from int_order_stages as stages
    inner join int_pending_goals using (company_id)
    inner join int_client_now using (client_key)
    where not is_cancelled and needs_shipping
),

sampling as (
    select
        company_id,
        goal_no,
        (1 + count(*) filter (age_sec < 90 * 86400) // 15000)::ubigint as one_in
    from with_goals
    group by company_id, goal_no
),

-- Picked by their keys alone, so that only these few orders are joined in full.
picked as materialized (
    select
        order_key, goal_no,
        bool_or(is_pending) as is_asked_about,
        bool_or(not is_pending) as is_sampled
    from (
        select order_key, goal_no, false as is_pending
        from stg_order_keys
        inner join sampling using (company_id)
        where is_in_orders and hash(order_id) % one_in = 0
        union all
        select order_key, goal_number(promise_basis) as goal_no, true as is_pending
        from int_order_verdicts
        where outcome = 'pending'
    ) as either
    group by order_key, goal_no
),

chosen as (
    select
        with_goals.*,
        order_id,
        supplier_id,
        is_asked_about,
        age_sec < 400 * 86400 and is_sampled
        and if(is_to_ship, is_shipping_recorded, is_delivery_recorded)
        -- Nothing can be learned from one that is done, if nothing says when.
        and (done_at is not null or (delivered_at is null and status_stage_no < goal_no))
        and int_outlier_orders.order_key is null
        and int_finished_orders.order_key is null as is_learned_from
    from with_goals
    inner join picked using (order_key, goal_no)
    inner join (select order_key, order_id, supplier_id from stg_order_keys) as numbers
        using (order_key)
    left join int_outlier_orders using (order_key)
    left join int_finished_orders using (order_key)
    where is_asked_about or is_learned_from
)

select
    chosen.order_key,
    chosen.company_id,
    order_id,
    goal_no,
    is_asked_about,
    coalesce(is_learned_from, false) as is_learned_from,
    coalesce(nullif(supplier_id, 'unknown'), if(is_to_ship, site_id, carrier), 'unknown')
        as handler,
    [placed_at, chosen.picked_at, chosen.packed_at, shipped_at][:goal_no - 1] as stage_times,
    done_at is not null and not is_asked_about as is_done,
    if(is_done, done_at, now_at) as ended_at,
    with_grace(
        if(
            is_to_ship, coalesce(next_ship_promise, ship_promise),
            coalesce(next_delivery_promise, delivery_promise)
        ),
        grace_days
    ) as promise_with_grace,
    passes_at(with_night(promise_with_grace, if(is_to_ship, overnight_sec, 0))) as deadline,
    now_at
from chosen
inner join stg_orders on chosen.order_key = stg_orders.order_key
inner join int_order_promises on chosen.order_key = int_order_promises.order_key
inner join mart_client_terms on chosen.terms_key = mart_client_terms.terms_key
