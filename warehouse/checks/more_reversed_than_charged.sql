-- warning: More was paid back than charged, so a charge is missing or its sign is read wrongly
-- needs: src_charges
select 'order ' || order_id as example
from int_order_charges
where charged < 0
