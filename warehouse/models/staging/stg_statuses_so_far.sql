-- One row per status that any file has given an order or one of its lines.
-- model: per order, view
-- key: none
with listed as (
    select company_id, order_id, order_status, earlier_statuses from src_orders
    union all
    select company_id, order_id, order_status, earlier_statuses from src_order_lines
)

select
    order_key,
    unnest(list_append(earlier_statuses, order_status)) as spelling
from listed
inner join stg_order_keys using (company_id, order_id)
where order_status is not null or earlier_statuses is not null
