-- warning: Some targets apply to nobody, as no order or receipt has their client
-- needs: set_targets
select 'those for ' || client_id as example
from set_targets
anti join mart_client_targets using (client_id, measure)
where client_id is not null
