-- One row per group of comparable orders, stage, goal (ship or deliver) and band of waiting time:
-- how many of the orders that had waited that long reached the goal per hour.
-- Band b runs from b² to (b + 1)² hours. Orders still under way count for their time so far.
-- model: global, stored
-- key: company_id, goal_no, stage_no, peers, band
with recent as (
    select
        stages.company_id,
        peers.peers,
        peers.goal_no,
        stage_number(unnest(['order_placed', 'picked', 'packed', 'shipped'])) as stage_no,
        unnest([placed_at, picked_at, packed_at, shipped_at]) as entered_at,
        if(goal_no = stage_number('shipped'), shipped_at, delivered_at) as reached_at,
        delivered_at is not null or status_stage_no >= goal_no as has_happened,
        now_at
    from int_order_stages as stages
    inner join int_order_peers as peers using (order_key)
    inner join int_client_now using (client_key)
    anti join int_stray_orders using (order_key)
    anti join int_finished_orders using (order_key)
    where
        not is_cancelled
        and coalesce(shipped_at, packed_at, picked_at, placed_at) > now_at - interval 180 days
),

waits as (
    select
        company_id,
        goal_no,
        stage_no,
        peers,
        least(hours_until(entered_at, coalesce(reached_at, now_at)), 3600) as hours,
        floor(sqrt(hours))::integer as band,
        reached_at is not null as is_done,
        -- Recent weeks count most, so that a slowdown shows within days.
        pow(0.5, hours_until(coalesce(reached_at, now_at), now_at) / (24 * 21)) as weight
    from recent
    where
        stage_no < goal_no
        and entered_at is not null
        and (reached_at is not null or not has_happened)
),

endings as (
    select
        company_id, goal_no, stage_no, peers, band,
        count(*) filter (is_done) as finished_orders,
        sum(weight) as ended,
        sum(if(is_done, weight, 0)) as done,
        sum(weight * (hours - band * band)) as hours_before_ending
    from waits
    group by all
),

grid as (
    select company_id, goal_no, stage_no, peers, unnest(range(61)) as band
    from (select distinct company_id, goal_no, stage_no, peers from endings) as known
),

exposed as (
    select
        company_id, goal_no, stage_no, peers, band,
        finished_orders,
        coalesce(done, 0) as done,
        coalesce(hours_before_ending, 0) + (2 * band + 1) * coalesce(sum(ended) over (
            partition by company_id, goal_no, stage_no, peers order by band
            rows between 1 following and unbounded following
        ), 0) as hours_waited
    from grid
    left join endings using (company_id, goal_no, stage_no, peers, band)
),

shrunk as (
    select
        *,
        sum(done) over everyone / nullif(sum(hours_waited) over everyone, 0) as common_rate,
        sum(finished_orders) over (partition by company_id, goal_no, stage_no) as history_orders
    from exposed
    window everyone as (partition by company_id, goal_no, stage_no, band)
)

select
    company_id, goal_no, stage_no, peers, band,
    history_orders::bigint as history_orders,
    -- A small group leans on everyone's rate, as if 20 more orders had waited through the band.
    coalesce(
        (done + 20 * (2 * band + 1) * common_rate) / (hours_waited + 20 * (2 * band + 1)), 0
    ) as finished_per_hour
from shrunk
