-- One row per step: the minutes that it takes by hand, and the cost of an hour.
-- It names no client, so a user who is limited to clients gets neither hours nor costs.
-- model: global, stored
-- key: state
-- needs: src_order_events
with steps as (
    select distinct state from int_partition_steps
),

given as (
    select
        unnest(entries).key as step_name,
        unnest(entries).value as step_minutes,
        generate_subscripts(entries, 1) as entry_no
    from set_manual_work
),

best as (
    select
        state,
        -- A name beats a pattern, and of several patterns the one with most letters says it best.
        first(
            step_minutes
            order by
                step_name = state desc, contains(step_name, '*') asc,
                length(plain(step_name)) desc, entry_no asc
        ) as step_minutes
    from steps
    inner join given
        on if(
            contains(step_name, '*'),
            plain(state) like plain_pattern(step_name),
            state_word(state) = state_word(step_name)
        )
    group by state
)

select
    state,
    step_minutes,
    step_minutes is null as is_measured,
    hourly_cost
from steps
left join best using (state)
cross join set_manual_work
order by state
