-- One row: the latest Now among the clients that the reader may see. Periods count from it.
-- model: global, view
-- key: one row
select
    coalesce(
        as_of,
        (select max(watermark) from int_client_now),
        (select max(snapshot_date)::timestamptz from int_stock_days),
        today_at
    )::timestamp as now_local
from int_clock
