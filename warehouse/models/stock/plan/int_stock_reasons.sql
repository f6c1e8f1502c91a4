-- One row per position on the lists: why it stands as it does, in words that match its figures.
-- model: global, view
-- key: position_key
with worded as (
    select
        *,
        case forecast_source
            when 'file' then 'Your forecast is '
            when 'sales' then 'The forecast is '
            when 'borrowed' then 'The forecast is '
            else 'Its days of supply mean '
        end
        || if(
            daily_demand >= 1,
            printf('%.1f a day', daily_demand),
            printf('%.1f a month', 30 * daily_demand)
        ) as pace,
        if(current_stock > 0, 'Nothing in stock can be sold', 'Out of stock') as is_out,
        case
            when days_left is null then '.'
            when days_left < 1 then ', so it runs out at once.'
            when days_left > 365 then ', so it lasts over a year.'
            else ', so it lasts ' || count_of_days(days_left) || '.'
        end as lasts,
        regexp_replace(units_in_words(measured_days) || ' days', '^1 days', '1 day')
        || printf(', measured on %d orders', measured_orders)
        || if(is_supplier_median, ' from its supplier', '') as measured,
        count_of_days(lead_time_days) as quoted
    from int_stock_actions
    left join int_forecast_notes using (position_key)
)

select
    position_key,
    concat_ws(
        ' ',
        case basis
            when 'at_zero' then 'The latest count lacks it, so it is taken to be at zero.'
            when 'uncounted' then 'No count has it, so it is taken to be at zero.'
            when 'carried' then 'Last counted on ' || day_in_words(snapshot_date) || '.'
        end,
        case
            when status = 'hub' then 'It holds stock for the other shops.'
            when status = 'to_confirm'
                then
                    is_out || ' for '
                    || count_of_days(days_empty)
                    || ', so it is not bought. '
                    || pace
                    || '.'
            when status = 'stocked_out' and daily_demand > 0 then is_out || '. ' || pace || '.'
            when status = 'stocked_out'
                then is_out || '; last sold ' || count_of_days(days_since_sale) || ' ago.'
            when status = 'aged' then printf('No sale for %d days.', days_since_sale)
            when status = 'no_signal' and days_since_sale is null then 'No sale on record.'
            when status = 'no_signal' then 'Nothing says how fast it would sell.'
            when daily_demand = 0 then 'No sales are expected.'
            else pace || lasts
        end,
        if(status = 'hub', null, forecast_note),
        case
            when status in ('at_risk', 'reorder', 'excess', 'ok') and days_since_sale >= 14
                then 'The last sale on record was ' || count_of_days(days_since_sale) || ' ago.'
        end,
        if(unavailable_qty > 0, units_in_words(unavailable_qty) || ' unavailable.', null),
        if(expired_qty > 0, units_in_words(expired_qty) || ' expired.', null),
        units_in_words(expiring_qty) || ' will not sell before expiry, the first on '
        || day_in_words(first_expiry) || '.',
        if(committed_qty > 0, units_in_words(committed_qty) || ' committed.', null),
        units_in_words(incoming_qty) || ' on order'
        || case
            when received_since_qty > 0
                then ', of which ' || units_in_words(received_since_qty) || ' came after the count.'
            when
                next_delivery is not null
                then ', next due on ' || day_in_words(next_delivery) || '.'
            when has_overdue_delivery then ' and overdue, taken to come after the lead time.'
            else ', taken to come after the lead time.'
        end,
        case
            when status = 'aged' and measured is not null then null
            when is_plausible
                then 'Lead time ' || measured || coalesce('; quoted ' || quoted, '') || '.'
            when not is_plausible
                then
                    'Lead time ' || count_of_days(lead_days)
                    || if(quoted is null, ', assumed. ', ', as quoted. ')
                    || 'Not used, as it seems too short: ' || measured || '.'
            when is_short or restock_qty > 0
                then
                    'Lead time '
                    || count_of_days(lead_days)
                    || if(lead_time_days is null, ', assumed.', '.')
            when daily_demand > 0 and lead_time_days is null then 'Lead time assumed.'
        end,
        if(transfer_in_qty > 0, printf('Other shops can send %d.', transfer_in_qty), null),
        if(transfer_out_qty > 0, printf('Other shops need %d.', transfer_out_qty), null),
        if(covered_qty > 0, printf('Units on order for other shops cover %d.', covered_qty), null),
        case
            when
                orders_for_all and restock_qty > 0
                then printf('Order %d for all shops.', restock_qty)
            when
                own_need > covered_qty and restock_qty = 0
                then printf('It needs %d by way of the hub.', own_need)
            when coalesce(restock_qty, 0) = 0 then null
            when covered_qty > 0 then printf('Order the other %d.', restock_qty)
            when target_stock is not null
                then
                    printf(
                        'Order %d to reach your target of %s.', restock_qty, units_in_words(target)
                    )
            else
                printf(
                    'Order %d: %s, plus %s safety stock%s.',
                    restock_qty,
                    if(
                        to_cover >= to_bridge - 1e-6,
                        units_in_words(cover_demand) || ' for ' || count_of_days(cover_days),
                        units_in_words(review_deficit) || ' until the next delivery'
                    ),
                    units_in_words(safety),
                    stock_in_words(left_on_arrival + if(to_cover >= to_bridge - 1e-6, in_cover, 0))
                )
        end,
        case
            when not takes_a_cut then null
            when gross_margin_pct is null then 'No cost or margin is known, so no cut is suggested.'
            when deepest_pct < 1 then 'The margin allows no cut.'
            when markdown_pct = floor(gross_margin_pct) then 'The cut goes down to cost.'
        end
    ) as reason
from worded
