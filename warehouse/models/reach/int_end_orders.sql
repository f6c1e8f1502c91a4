-- One row per order at either end of an import: its last time now, and its latest import.
-- model: per order, stored
-- key: order_key
with ends as (
    select unnest(ends, recursive := true) as order_end from stg_files
),

candidates as materialized (
    select order_key, company_id, order_id, client_id
    from stg_order_keys
    semi join ends using (company_id, order_id)
),

latest_imports as (
    select
        order_key,
        max(list_max(imports)) as latest_no
    from int_order_files
    semi join candidates using (order_key)
    group by order_key
)

select candidates.*, latest_no, last_at
from candidates
left join latest_imports using (order_key)
left join int_order_stages using (order_key)
order by order_key
