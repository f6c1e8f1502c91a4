-- The orders behind a channel's figures.
select
    company_id,
    order_id,
    selected.*
from selected
inner join mart_order_dimensions using (order_key)
