-- Which products go out short.
select
    segment,
    variant_id,
    count(*) as lines,
    sum(units_ordered) as units_ordered,
    sum(units_short) as units_short,
    rate(got_enough) as line_fill_pct,
    100 - pct(sum(units_short), sum(units_ordered)) as unit_fill_pct,
    min(product_name) as product_name
from selected
left join (
    select client_id, variant_id, product_name from mart_line_products
) as products using (client_id, variant_id)
group by segment, variant_id
