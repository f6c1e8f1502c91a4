select
    'ST-' || n as consignee_id,
    one_of(['DE', 'NL', 'FR', 'PL', 'BE', 'DK'], n, 'country') as consignee_country
from range(1, 201) as numbers (n)
order by n
