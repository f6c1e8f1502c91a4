-- One row per position whose forecast is more than its plain sales: what was borrowed, left out in
-- the last half year, or added by the next promotion, in words.
-- model: global, view
-- key: position_key
with borrowed as (
    select
        position_key,
        if(borrowed_share < 1, 'The forecast is partly', 'The forecast is') || ' borrowed from '
        || sells_like || '.' as note
    from int_borrowed_forecasts
    anti join int_file_forecast_spans using (position_key)
),

resumed as (
    select
        position_key,
        'After ' || day_in_words(last_day) || ' the forecast '
        || coalesce('borrowed from ' || sells_like, 'from its sales') || ' takes over.' as note
    from int_file_forecast_spans
    inner join int_latest_stock using (position_key)
    left join int_sales_forecasts using (position_key)
    left join int_borrowed_forecasts using (position_key)
    cross join set_stock
    where
        (usual_a_day is not null or sells_like is not null)
        and last_day < plan_day + greatest(cover_days, 30)
),

bulk as (
    select
        position_key,
        if(count(*) = 1, 'A one-off bulk sale is', 'One-off bulk sales are') || ' left out: '
        || string_agg(
            units_in_words(units) || ' ' || days_in_words(first_day, last_day), ', '
            order by first_day
        ) || '.' as note
    from int_bulk_sales
    inner join int_selling_times using (position_key)
    where units > 0 and last_day > end_day - 182
    group by position_key
),

promoted as (
    select
        position_key,
        'A promotion ' || days_in_words(start_date, end_date)
        || case
            when uplift is null then ' adds nothing, as its uplift is not known.'
            when uplift < 0 then printf(' takes off %.0f%%.', -100 * uplift)
            when is_given then printf(' adds %.0f%%.', 100 * uplift)
            else printf(' adds %.0f%%, as past ones did.', 100 * uplift)
        end
        || if(max(start_date) over in_all > start_date, ' More follow.', '') as note
    from int_coming_promotions
    semi join (
        select position_key from int_demand_curves
        where curve is not null
    ) as with_demand using (position_key)
    window in_all as (partition by position_key)
    qualify on_day = min(on_day) over in_all
)

select
    position_key,
    concat_ws(' ', borrowed.note, resumed.note, bulk.note, promoted.note) as forecast_note
from borrowed
full join resumed using (position_key)
full join bulk using (position_key)
full join promoted using (position_key)
