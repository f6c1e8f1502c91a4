-- One row: the moment from which promises have passed and orders are waiting.
with chosen as (
    select
        coalesce(
            clock.as_of,
            (
                select max(moment) from int_latest_times
                where moment <= clock.real_time
            ),
            (select max(snapshot_date)::timestamptz from int_stock_days),
            date_trunc('day', clock.real_time)
        ) as now_at
    from clock
)

select
    now_at,
    now_at::timestamp as now_local
from chosen
