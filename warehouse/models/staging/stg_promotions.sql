-- One row per promotion. A row without a last day has taken its promotion back. The shop `default`
-- stands for every shop.
-- model: global, view
-- key: organization_id, variant_id, category_id, shop_id, start_date
select
    organization_id,
    variant_id,
    category_id,
    shop_id,
    local_day(start_date) as start_date,
    local_day(end_date) as end_date,
    uplift_pct
from src_promotions
where src_promotions.end_date is not null
