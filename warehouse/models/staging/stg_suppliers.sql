-- One row per supplier in the list of suppliers.
-- model: global, view
-- key: organization_id, supplier_id
select
    organization_id,
    supplier_id,
    supplier_name,
    supplier_address,
    lead_time_days,
    min_order_value
from src_suppliers
