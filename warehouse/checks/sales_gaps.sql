-- warning: Sales are missing for some days, which count as unknown and not as days without demand
-- needs: src_sales
select
    concat_ws(
        ' in ', first_day || ' to ' || last_day, 'shop ' || nullif(shop_id, 'default'),
        nullif(organization_id, 'default')
    ) as example
from int_sales_gaps
union all
select
    concat_ws(
        ' in ',
        last_day + 1 || ' to the count of ' || counted_on,
        nullif(organization_id, 'default')
    ) as example
from int_sales_spans
where counted_on - last_day > 7
