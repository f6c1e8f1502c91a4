-- One row per place that holds stock for the others, numbered in the order of the settings.
-- model: global, stored
-- key: shop_id
with listed as (
    select (document -> '$.stock.hubs')::varchar[] as hubs from settings
)

select distinct
    shop_id,
    list_position(hubs, shop_id) as hub_no
from (select hubs, unnest(hubs) as shop_id from listed) as each_hub
order by hub_no
