-- One row per order or line whose statuses came with their dates: the stage times that they give.
-- model: per order, view
-- key: arrival, is_line
with items as (
    select
        company_id, order_id, arrival, false as is_line, order_status, status_meaning,
        dated_statuses
    from src_orders
    union all
    select
        company_id, order_id, arrival, true as is_line, order_status, status_meaning,
        dated_statuses
    from src_order_lines
),

dated as (
    select
        * exclude (dated_statuses),
        unnest(dated_statuses) as entry
    from items
    where dated_statuses is not null
),

stages as (
    select
        company_id, order_id, arrival, is_line, dated.entry.reached,
        coalesce(dated.entry.given_meaning, at_the_time.meaning) as stage
    from dated
    inner join stg_words as at_the_time on dated.entry.status = at_the_time.spelling
    left join stg_words as latest on dated.order_status = latest.spelling
    -- A status that was set back takes the later stages with it.
    where (
        stage_number(stage)
        > status_stage(replace(coalesce(status_meaning, latest.meaning), 'open', 'order_placed'))
    ) is not true
)

select
    company_id,
    order_id,
    arrival,
    is_line,
    min(instant(reached)) filter (stage = 'order_placed') as placed_at,
    max(instant(reached)) filter (stage = 'picked') as picked_at,
    max(instant(reached)) filter (stage = 'packed') as packed_at,
    min(instant(reached)) filter (stage = 'shipped') as shipped_at,
    min(instant(reached)) filter (stage = 'delivered') as delivered_at
from stages
group by all
