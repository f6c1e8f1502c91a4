-- warning: Some charges have an order number that fits no order, or several, so they cannot be checked against a fine
-- needs: src_charges
select 'order ' || order_id as example
from stg_charges
where order_key is null
