-- One row per position and day after its shop's latest count on which a promotion raises its demand
-- by the share `uplift`. That is empty if neither the promotion nor a past one tells. The user's
-- own forecast is taken to allow for its promotions.
-- model: global, stored
-- key: position_key, on_day
-- needs: src_promotions
select
    position_key,
    days.organization_id,
    on_day,
    start_date,
    end_date,
    coalesce(given_uplift, past_uplift) as uplift,
    given_uplift is not null as is_given
from int_promotion_days as days
inner join int_latest_stock using (position_key)
left join int_past_uplifts using (position_key)
left join int_file_forecast_spans as given using (position_key)
where
    on_day between plan_day + 1 and plan_day + 366
    and (on_day between given.first_day and given.last_day) is not true
