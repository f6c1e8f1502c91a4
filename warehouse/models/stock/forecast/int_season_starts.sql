-- One row per position with a season. Where the sales end before its shop's latest count, its
-- forecast begins `weeks_on` weeks after them.
-- model: global, view
-- key: position_key
select
    position_key,
    group_no,
    round((plan_day - end_day) / 7)::integer as weeks_on
from int_latest_stock
inner join int_season_groups using (position_key, organization_id)
inner join int_sales_spans using (organization_id)
