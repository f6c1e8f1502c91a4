-- One row per line: what a filter on lines looks at, to select the orders that have such a line.
-- model: per order, view
-- key: none
select
    order_key,
    client_id,
    variant_id,
    columns('^kept_')
from stg_lines
