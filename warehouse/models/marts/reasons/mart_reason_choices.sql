-- One row per reason that can be given by hand: those of the settings, and up to 50 more from
-- files.
-- model: global, view
-- key: place
with from_files as (
    select
        file_reason as miss_reason,
        count(*) as orders
    from int_misses
    where file_reason <> 'multiple'
    group by file_reason
    order by orders desc, file_reason asc
    limit 50
),

both_kinds as (
    select miss_reason, reason_no from set_reasons
    union all by name
    select miss_reason, orders from from_files
),

numbered as (
    select
        miss_reason,
        row_number() over (order by reason_no asc, orders desc, miss_reason asc) as place
    from both_kinds
)

select
    arg_min(miss_reason, place) as miss_reason,
    min(place) as place
from numbered
group by lower(miss_reason)
order by place
