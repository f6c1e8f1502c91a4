-- warning: Some events start after they end, so their start is passed over
select 'order ' || order_id as example
from stg_events
where starts_after_its_end
