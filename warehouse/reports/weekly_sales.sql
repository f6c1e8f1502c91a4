-- The last 26 weeks of sales of the selected products, in weeks that end on the last day known.
with ages as (
    select
        segment,
        quantity,
        least(snapshot_date, last_day) as window_end,
        (window_end - sold_on) // 7 as weeks_ago
    from selected
    inner join int_sales_days using (position_key, organization_id)
    inner join int_sales_spans using (organization_id)
    where sold_on <= window_end
)

select
    segment,
    window_end - 7 * weeks_ago::integer as week_end,
    sum(quantity) as quantity
from ages
where weeks_ago < 26
group by all
