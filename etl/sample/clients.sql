select *
from (
    values
    ('C01', 'Alder Outdoor', 'Retail', 'Gold', 'Benelux', 90),
    ('C02', 'Brightwell Home', 'Retail', 'Gold', 'DACH', 90),
    ('C03', 'Coldharbour Foods', 'Food', 'Silver', 'Benelux', 89),
    ('C04', 'Dunlin Toys', 'Retail', 'Silver', 'Nordics', 87),
    ('C05', 'Eastgate Tools', 'Industry', 'Silver', 'DACH', 87),
    ('C06', 'Fernhill Health', 'Pharma', 'Gold', 'France', 92),
    ('C07', 'Granary Books', 'Retail', 'Bronze', 'UK', 87),
    ('C08', 'Harbour Cycles', 'Industry', 'Bronze', 'Nordics', 87)
) as clients (client_id, client_name, client_segment, client_tier, home_region, otif_target_pct)
