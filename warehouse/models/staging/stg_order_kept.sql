-- One row per order with kept columns: the value that it has, or that all its lines or events have.
-- The user's amounts, whose names begin with kept__, are in stg_order_amounts.
-- model: per order, view, compared
-- key: company_id, order_id
with kept_rows as (
    select company_id, order_id, 1 as source_no, columns('^kept_([^_]|$)')
    from src_orders
    where kept_ is not null
    union all by name
    select company_id, order_id, 2 as source_no, columns('^kept_([^_]|$)')
    from src_order_events
    where kept_ is not null
    union all by name
    select company_id, order_id, 3 as source_no, columns('^kept_([^_]|$)')
    from src_order_lines
    where kept_ is not null
),

-- A value that only some lines or events fill in is still the order's.
filled as (
    select
        company_id,
        order_id,
        source_no,
        kept_::integer as import_no,
        nullif(columns('^kept_'), 'unknown')
    from kept_rows
),

by_source as (
    select
        company_id,
        order_id,
        source_no,
        max(import_no) as import_no,
        if(
            min(columns('^kept_')) <> max(columns('^kept_')), 'multiple', min(columns('^kept_'))
        )
    from filled
    group by company_id, order_id, source_no
)

-- Where orders, events and lines all have a column, the latest import's value counts.
select
    company_id,
    order_id,
    arg_max(columns('^kept_'), [import_no, source_no])
from by_source
group by company_id, order_id
