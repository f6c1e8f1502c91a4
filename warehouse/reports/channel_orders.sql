-- The orders behind a channel's figures.
select
    company_id,
    order_id,
    selected.*
from selected
inner join int_order_keys using (order_key)
