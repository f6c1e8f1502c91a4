-- warning: Charges cannot be checked, as their order number fits no order, or several
-- needs: src_charges
select 'order ' || order_id as example
from stg_charges
where order_key is null
