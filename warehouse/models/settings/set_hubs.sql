-- One row per place that holds stock for the others, numbered in the order of the settings.
-- model: global, stored
-- key: shop_id
select
    shop_id,
    min(place)::integer as hub_no
from settings
cross join unnest((document -> '$.stock.hubs')::varchar[]) with ordinality as hubs (shop_id, place)
group by shop_id
order by hub_no
