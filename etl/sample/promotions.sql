-- One product has a promotion that is over and one that is coming.
select
    'C01' as organization_id,
    sku(3) as variant_id,
    getvariable('today') + first_day as start_date,
    start_date + 6 as end_date,
    50 as uplift_pct
from (values (-49), (14)) as promotions (first_day)
order by start_date
