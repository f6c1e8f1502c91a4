select *
from (
    values
    ('RTM', 'Rotterdam', 'West', 'Hub'),
    ('LEJ', 'Leipzig', 'Central', 'Hub'),
    ('LYS', 'Lyon', 'West', 'Regional'),
    ('POZ', 'Poznań', 'Central', 'Regional'),
    ('Amsterdam', 'Amsterdam', 'West', 'Shop'),
    ('Cologne', 'Cologne', 'West', 'Shop'),
    ('Lille', 'Lille', 'West', 'Shop'),
    ('Online', 'Online', 'West', 'Shop')
) as sites (site_id, site_name, site_region, site_type)
