-- warning: Promotions fit no product or end before they begin, so they count for nothing
-- needs: src_promotions
select
    coalesce('product ' || variant_id, 'category ' || category_id, 'no product or category')
    || if(shop_id = 'default', '', ' in shop ' || shop_id) || ' from ' || start_date as example
from mart_promotions
where not is_used
