-- One row per client, month of arrival and target for put-away or returns: how many were done
-- within the target's hours.
-- model: global, stored
-- key: client_id, month, measure
-- needs: set_targets
with client_nows as (
    select client_id, max(now_at) as now_at from int_client_now
    group by client_id
),

-- A return is processed when the last of its products is.
whole_returns as (
    select
        client_id,
        returned_at as arrived_at,
        if(count(processed_at) = count(*), max(processed_at), null) as done_at
    from stg_returns
    -- A file of orders cannot say when a return was processed.
    where returned_at is not null and not is_among_orders
    group by company_id, client_id, order_id, return_id, returned_at
),

-- A file of returns may be older than the orders, and cannot show what was processed since.
returns_known as (
    select client_id, max(greatest(returned_at, processed_at)) as latest_at
    from stg_returns
    where not is_among_orders
    group by client_id
),

arrivals as (
    select
        client_id, 'put_away_pct' as measure, arrived_at, done_at, now_at,
        now_at as known_until
    from mart_put_aways
    union all
    select
        client_id, 'returns_processed_pct' as measure, arrived_at, done_at, now_at,
        least(now_at, latest_at) as known_until
    from whole_returns
    inner join client_nows using (client_id)
    inner join returns_known using (client_id)
),

judged as (
    select
        *,
        is_done_within(arrived_at, done_at, known_until, within_hours) as is_in_time
    from arrivals
    inner join mart_client_targets using (client_id, measure)
)

select
    client_id,
    date_trunc('month', arrived_at)::date as month,
    measure,
    count(*) filter (is_in_time) as met_count,
    -- Until the first month with a time, the files lack it. Those are not months of misses.
    if(sum(count(done_at)) over so_far > 0, count(is_in_time), 0) as judged_count,
    min(now_at)::date > last_day(month)
    and not bool_or(done_at is null and is_in_time is null) as is_over
from judged
group by client_id, month, measure
window so_far as (partition by client_id, measure order by month)
order by client_id, month, measure
