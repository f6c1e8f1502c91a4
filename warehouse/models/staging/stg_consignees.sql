-- One row per ship-to in the list of ship-tos.
-- model: global, view
-- key: consignee_id
select
    consignee_id,
    consignee_country,
    consignee_region,
    columns('^kept_')
from src_consignees
