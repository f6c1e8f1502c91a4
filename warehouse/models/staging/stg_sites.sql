-- One row per site in the list of sites.
-- model: global, view
-- key: site_id
select
    site_id,
    site_name,
    site_region,
    site_type,
    columns('^kept_')
from src_sites
