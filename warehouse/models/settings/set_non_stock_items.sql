-- One row per pattern for an item that is never shipped, such as freight.
-- model: global, stored
-- key: none
select like_pattern(item_words(unnest((document -> 'non_stock_items')::varchar[]))) as pattern
from settings
