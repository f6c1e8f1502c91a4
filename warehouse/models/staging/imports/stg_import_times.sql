-- The first and the last time of the few orders at either end of each import.
-- model: global, view
-- key: none
select
    import_no,
    company_id,
    order_id,
    unnest([first_at, last_at]) as moment
from (select import_no, unnest(ends, recursive := true) as order_end from stg_imports) as ends
