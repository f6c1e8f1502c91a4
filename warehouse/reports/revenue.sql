-- All channels together, for each currency.
select
    segment,
    currency,
    count(*) as orders,
    sum(order_value) as revenue,
    sum(discount)::decimal(38, 2) as discount,
    sum(refunds)::decimal(38, 2) as refunds,
    avg(order_value)::decimal(38, 2) as avg_order_value,
    count(code) as coded_orders,
    sum(order_value) filter (code is not null) as coded_revenue,
    pct(coded_revenue, revenue) as coded_revenue_pct
from selected
group by segment, currency
