-- Only the online shop has a forecast of its own.
select
    'C01' as organization_id,
    sku(product_no) as variant_id,
    shop_id,
    getvariable('today') + ahead::integer as forecast_date,
    'daily' as granularity,
    round(pace, 2) as quantity,
    round(0.7 + 0.2 * chance(shelf, 'confidence'), 2) as forecast_confidence
from shelves
cross join range(1, 46) as future (ahead)
where shop_id = 'Online' and not is_discontinued
order by forecast_date, shelf
