-- One row per row of a forecast. Those of one position and day add up.
-- model: global, view
-- key: none
select
    organization_id,
    variant_id,
    shop_id,
    local_day(forecast_date) as forecast_date,
    granularity_name(granularity) as granularity,
    quantity,
    forecast_confidence
from src_sales_forecasts
