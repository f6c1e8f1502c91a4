-- How often each product comes back, against the other products of the same clients. It counts
-- orders and not units, since one order's units come back together. Recent orders are compared only
-- with each other.
with orders as (
    select
        segment, client_id, is_still_open, variant_id, order_key,
        min(product_name) as product_name,
        bool_or(is_return and quantity is distinct from 0) as is_returned
    from selected
    where order_key is not null and variant_id is not null
    group by all
    having bool_or(is_sent and units_sent is distinct from 0)
),

compared as (
    select
        segment,
        variant_id,
        min(product_name) as product_name,
        count(*) as tries,
        count(*) filter (is_returned) as hits,
        sum(tries) over alike - tries as other_tries,
        sum(hits) over alike - hits as other_hits
    from orders
    group by segment, client_id, is_still_open, variant_id
    window alike as (partition by segment, client_id, is_still_open)
),

products as (
    select
        segment,
        variant_id,
        min(product_name) as product_name,
        sum(tries)::bigint as orders,
        sum(hits)::bigint as returned_orders,
        weighted_mean(other_hits / other_tries, tries) as other_rate,
        equally_sure_tries(tries, other_tries) as others
    from compared
    where other_tries > 0
    group by segment, variant_id
)

select
    segment,
    variant_id,
    product_name,
    orders,
    returned_orders,
    pct(returned_orders, orders) as returned_orders_pct,
    100 * other_rate as others_returned_pct,
    sqrt(2 * greatest(evidence_above(returned_orders, orders, other_rate * others, others), 0))
        as z_score,
    count(*) over (partition by segment) as compared_products
from products
