-- Products of which nothing was ever sent, although other lines of their orders were.
select
    segment,
    variant_id,
    count(distinct order_key) as orders
from selected
group by segment, variant_id
having not bool_or(is_sent)
