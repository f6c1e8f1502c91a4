select
    vendor,
    date_trunc('month', getvariable('today') - 1 - to_months(ago::integer))::date as cost_date,
    round(per_order * getvariable('orders'))::integer as amount,
    'EUR' as currency
from (values ('Long Miles', 0.09), ('The Pantry Hour', 0.03)) as fees (vendor, per_order)
cross join range(12) as months (ago)
order by cost_date, vendor
