-- One row per position and day on which it could not be bought.
-- model: global, view
-- key: position_key, out_on
select distinct
    position_key,
    first_day + unnest(range(last_day - first_day + 1))::integer as out_on
from int_stock_outs
