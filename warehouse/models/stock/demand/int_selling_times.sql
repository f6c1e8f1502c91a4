-- One row per position that has sold: the day from which its demand is measured, three years ago at
-- most, and its first and last sale.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with sold as (
    select
        position_key, organization_id, first_day, end_day,
        min(sold_on) as first_sold_on,
        max(sold_on) as last_sold_on,
        -- A week's total is on seven days, and may be one sale.
        least(count(*), ceil(sum(abs(quantity)))) as sales
    from int_sales_days
    inner join int_sales_spans using (organization_id)
    where has_sale and sold_on <= end_day
    group by all
),

launches as (
    select
        *,
        -- A first odd sale is not yet a launch.
        if(sales >= 4, first_sold_on, least(first_sold_on, end_day - 27)) as launched_on,
        sales / (if(sales >= 4, last_sold_on, end_day) - launched_on + 1) as sales_a_day
    from sold
)

select
    position_key,
    organization_id,
    end_day,
    first_sold_on,
    last_sold_on,
    -- It is new if it would have sold five times before, had it been there.
    greatest(
        if((launched_on - first_day) * sales_a_day >= 5, launched_on, first_day), end_day - 1098
    ) as start_day
from launches
