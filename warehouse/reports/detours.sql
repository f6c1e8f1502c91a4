-- How often orders that passed through a state miss their promise, beside the others.
with judged as (
    select
        segment,
        order_key,
        outcome <> 'on_time' as is_missed
    from selected
    semi join mart_histories using (order_key)
    where is_judged(outcome)
),

everyone as (
    select
        segment,
        count(*) as all_orders,
        count(*) filter (is_missed) as all_missed
    from judged
    group by segment
),

by_state as (
    select
        segment,
        state,
        count(*) as orders,
        count(*) filter (is_missed) as missed
    from judged
    inner join mart_detours using (order_key)
    group by segment, state
)

select
    by_state.segment,
    state,
    orders,
    missed,
    pct(missed, orders) as missed_pct,
    pct(all_missed - missed, all_orders - orders) as others_missed_pct,
    missed_pct / nullif(others_missed_pct, 0) as times_as_often,
    missed - orders * others_missed_pct / 100 as extra_missed,
    z_of_rates(missed, orders, all_missed - missed, all_orders - orders) as z_score
from by_state
inner join everyone on by_state.segment is not distinct from everyone.segment
-- A state that nearly every order passes through is the plain path, and no detour.
where orders < 0.9 * all_orders
