-- One row per supplier in the list of suppliers: what stands on an order to it, and its minimum.
-- model: global, stored
-- key: organization_id, supplier_id
-- needs: src_suppliers
select organization_id, supplier_id, supplier_name, supplier_address, min_order_value
from stg_suppliers
