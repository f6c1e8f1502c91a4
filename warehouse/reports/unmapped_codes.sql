-- Codes that no rule matches. An order with two such codes counts under both.
select
    segment,
    code,
    currency,
    count(*) as orders,
    sum(order_value) as revenue,
    min(ordered_on) as first_used,
    max(ordered_on) as last_used
from selected
where code_channel = 'Unmapped' and outcome <> 'cancelled'
group by segment, code, currency
