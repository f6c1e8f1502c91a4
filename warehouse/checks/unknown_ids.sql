-- warning: Orders name a client, site or ship-to that is not in its list
-- model: per order
-- needs: src_clients or src_sites or src_consignees
select 'client ' || client_id as example
from src_orders
anti join src_clients using (client_id)
where client_id is not null and exists (select 1 from src_clients)
union all
select 'site ' || site_id as example
from src_orders
anti join src_sites using (site_id)
where site_id is not null and exists (select 1 from src_sites)
union all
select 'ship-to ' || consignee_id as example
from src_orders
anti join src_consignees using (consignee_id)
where consignee_id is not null and exists (select 1 from src_consignees)
