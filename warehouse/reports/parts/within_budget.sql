-- What the variable `budget` buys of each line that has a cost: typed quantities first, and then
-- the most sales at stake for their cost. A line that does not fit gets the whole packs that do.
with recursive ranked as materialized (
    select
        segment, organization_id, variant_id, wanted_qty, unit_cost,
        if(pack_size > 0, pack_size, 1) as step_qty,
        least(in_whole_packs(greatest(min_order_qty, 1), pack_size), wanted_qty) as least_qty,
        line_cost(wanted_qty, unit_cost) as wanted_cost,
        row_number() over by_worth as place,
        getvariable('budget')::decimal(38, 2) - sum(wanted_cost) over by_worth as money_left
    from buy_lines
    where getvariable('budget') is not null and wanted_qty > 0 and unit_cost > 0
    window by_worth as (
        order by
            typed_qty is null asc, restock_value / (wanted_qty * unit_cost) desc,
            restock_score desc, organization_id asc, variant_id asc, segment asc
    )
),

-- After the lines that fit whole, the rest of the money goes to the next that it can buy.
further as (
    select
        coalesce(max(place), 0) as place,
        null::double as units,
        coalesce(min(money_left), getvariable('budget'))::decimal(38, 2) as money_left
    from ranked
    where money_left >= 0
    union all
    select
        ranked.place,
        if(
            wanted_cost <= further.money_left, wanted_qty,
            floor(round(further.money_left / (unit_cost * step_qty), 9)) * step_qty
        ) as affordable,
        (further.money_left - line_cost(affordable, unit_cost))::decimal(38, 2) as rest
    from further
    inner join ranked
        on further.place < ranked.place and least_qty * unit_cost <= further.money_left + 1e-9
    qualify ranked.place = min(ranked.place) over ()
)

select
    segment, organization_id, variant_id,
    if(ranked.money_left >= 0, wanted_qty, coalesce(units, 0)) as affordable_qty
from ranked
left join further using (place)
