-- The orders behind a channel's figures.
select
    company_id,
    order_id,
    selected.* exclude (order_key)
from selected
inner join int_order_keys using (order_key)
