-- What each channel brought in and cost. Currencies are never added together.
select
    segment,
    channel,
    currency,
    count(*) as orders,
    sum(order_value) as revenue,
    sum(discount)::decimal(38, 2) as discount,
    sum(refunds)::decimal(38, 2) as refunds,
    avg(order_value)::decimal(38, 2) as avg_order_value,
    on_time_rate(outcome) as on_time_pct,
    rate(is_otif) as otif_pct,
    count(*) filter (is_judged(outcome)) as judged_orders
from selected
group by segment, channel, currency
