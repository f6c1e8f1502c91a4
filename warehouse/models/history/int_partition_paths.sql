-- One row per client and path that its orders take. path_id is the same in every build.
-- model: per partition, stored
-- key: client_id, path_key
-- needs: src_order_events
with examples as (
    select path_key, min(order_key) as order_key from int_order_paths
    group by path_key
),

written as (
    select
        path_key,
        string_agg(state, ' > ' order by step_no) as path,
        count(*) as steps,
        count(distinct state_no) < count(*) as has_rework
    from examples
    inner join int_steps using (order_key)
    group by path_key
)

select
    client_id,
    written.*,
    left(md5(lower(path)), 12) as path_id
from (select distinct client_id, path_key from int_order_paths) as taken
inner join written using (path_key)
order by client_id, path_key
