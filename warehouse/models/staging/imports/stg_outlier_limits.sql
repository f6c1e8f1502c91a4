-- One row per feed with 100 orders or more: the times beyond which a date is an outlier.
-- Up to five orders are, if they lie 30 days after all the others or five years before them.
-- model: global, view
-- key: feed_no
with large_feeds as (
    select feed_no
    from stg_feed_imports
    inner join stg_imports using (import_no)
    group by feed_no
    having
        bool_or(len(some_orders) >= 100)
        or len(list_distinct(flatten(list(some_orders) filter (len(some_orders) < 100)))) >= 100
),

orders as (
    select
        feed_no,
        min(moment) as first_at,
        max(moment) as last_at
    from stg_feed_imports
    semi join large_feeds using (feed_no)
    inner join stg_import_times using (import_no)
    group by feed_no, company_id, order_id
),

-- The six at each end, from the outermost inwards.
ends as (
    select
        feed_no,
        max(last_at, 6) as latest,
        min(first_at, 6) as earliest
    from orders
    group by feed_no
),

gaps as (
    select
        *,
        [n for n in range(1, 6) if latest[n] > latest[n + 1] + interval 30 days] as late_gaps,
        [n for n in range(1, 6) if earliest[n] < earliest[n + 1] - interval 5 years] as early_gaps
    from ends
)

select
    feed_no,
    latest[coalesce(list_max(late_gaps), 0) + 1] + interval 30 days as outlier_after,
    earliest[coalesce(list_max(early_gaps), 0) + 1] - interval 5 years as outlier_before
from gaps
