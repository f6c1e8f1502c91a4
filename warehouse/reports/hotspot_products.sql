-- Part of hotspots: the orders that have a line of each product or category in `product_marks`.
-- Orders with more lines miss more often, so each is set against others with as many lines.
with sizes as (
    select
        line_count,
        count(*) as all_orders,
        sum(is_missed::int) as all_missed
    from baskets
    group by line_count
),

by_size as (
    select
        place,
        value,
        count(*) as orders,
        sum(is_missed::int) as missed,
        any_value(all_orders) - orders as others,
        (any_value(all_missed) - missed) / nullif(others, 0) as others_rate
    from product_marks
    inner join baskets using (order_key)
    inner join sizes using (line_count)
    where value <> 'unknown'
    group by place, value, line_count
),

summed as (
    select
        place,
        value,
        sum(orders)::bigint as orders,
        sum(missed)::bigint as missed,
        -- Where there is nobody to compare with, a miss counts as one to be expected.
        sum(coalesce(orders * others_rate, missed)) / sum(orders) as expected_rate,
        -- As many other orders as would give that rate equally well.
        pow(sum(orders), 2) / sum(pow(orders, 2) / greatest(others, 1)) as others
    from by_size
    group by place, value
)

select
    place,
    value,
    orders,
    missed,
    100 * expected_rate as others_missed_pct,
    missed - orders * expected_rate as excess_missed,
    evidence_above(missed, orders, expected_rate * others, others) as own_evidence,
    own_evidence as evidence
from summed
