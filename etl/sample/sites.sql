select *
from (
    values
    ('RTM', 'Rotterdam', 'West', 'Hub'),
    ('LEJ', 'Leipzig', 'Central', 'Hub'),
    ('LYS', 'Lyon', 'West', 'Regional'),
    ('POZ', 'Poznań', 'Central', 'Regional')
) as sites (site_id, site_name, site_region, site_type)
