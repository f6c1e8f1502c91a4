-- One row per gap in a shop's sales: seven days or more without any row, and over twice its usual
-- longest pause. That is the longest of the others, so that one gap does not hide a second.
-- model: global, stored
-- key: organization_id, shop_id, first_day
-- needs: src_sales
with pauses as (
    select
        organization_id,
        shop_id,
        sold_on + 1 as pause_from,
        lead(sold_on - 1, 1, spans.last_day) over in_turn as pause_to,
        pause_to - sold_on as days
    from int_shop_sales_days
    inner join int_sales_spans as spans using (organization_id)
    window in_turn as (partition by organization_id, shop_id order by sold_on)
),

-- Of pauses of 28, 20, 2, 1 and 1 days, 20 stands out from the next, so it and the 28 are gaps.
ranked as (
    select
        *,
        days >= 7 and days > 2 * lead(days) over longest_first
        -- Where long pauses are common, they are how the shop sells.
        and 4 * row_number() over longest_first
        <= count(*) over (partition by organization_id, shop_id) as stands_out
    from pauses
    window longest_first as (partition by organization_id, shop_id order by days desc)
)

select
    organization_id,
    shop_id,
    pause_from as first_day,
    pause_to as last_day
from ranked
qualify days >= min(days) filter (stands_out) over (partition by organization_id, shop_id)
order by all
