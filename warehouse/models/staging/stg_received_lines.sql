-- One row per line that has receipts, with the columns of a merged line and what it got of them.
-- Lines with the same product are filled in the order in which they are due. A line has arrived
-- with the receipt that completes it, or else with its last.
-- model: per order, stored
-- key: arrival
-- needs: src_receipts
with counted as (
    select * from stg_receipts
    window same_aim as (partition by company_id, order_id, aim, arrived_at is null)
    -- Beside the units ordered, exports may give a running total. Then only the latest counts.
    qualify
        (sum(units_picked) over same_aim > 1.05 * max(units_ordered) over same_aim) is not true
        or last_import = max(last_import) over same_aim
),

totals as (
    select
        company_id, order_id, aim,
        -- Rows without an arrival, as in a list of put-aways, tell of the same goods.
        greatest(
            sum(units_picked) filter (arrived_at is not null),
            sum(units_picked) filter (arrived_at is null)
        ) as units,
        units <= 0 and min(units_picked) < 0 as is_reversed,
        arg_max(put_away_at, instant(put_away_at)) filter (arrived_at is null) as listed_put_away,
        max(units_picked_import) as units_import,
        max(delivered_date_import) as arrival_import,
        max(put_away_at_import) as put_away_import
    from counted
    group by company_id, order_id, aim
),

own_lines as (
    select
        * exclude (batch, arrived_at, units_picked, delivered_date, put_away_at) replace (
            -- Equal rows that together got more than one asked for are lines of their own.
            if(
                sum(units_picked) over same_aim > 1.05 * units_ordered and line_id is null,
                sum(units_ordered) over same_aim, units_ordered
            ) as units_ordered,
            if(units_ordered is null, sum(line_value) over same_aim, line_value)::decimal(18, 6)
                as line_value
        )
    from counted
    where prefix(aim, 'own ')
    window same_aim as (partition by company_id, order_id, aim)
    qualify arrival = max(arrival) over same_aim
),

aimed_lines as (
    select *, unnest(['line ' || line_id, 'product ' || variant_id, 'order']) as aim
    from src_order_lines
    semi join totals using (company_id, order_id)
    where cancelled_at is null
    union all by name
    from own_lines
),

shares as (
    select
        arrival, company_id, order_id, aim, units, is_reversed,
        coalesce(sum(units_ordered) over earlier_lines, 0) as units_before,
        if(lead(arrival) over by_due_date is null, null, units_ordered) as most_units,
        least(units_before + units_ordered, units) as complete_at,
        if(units is null, null, least(greatest(units - units_before, 0), most_units)) as share
    from aimed_lines
    inner join totals using (company_id, order_id, aim)
    window
        by_due_date as (
            partition by company_id, order_id, aim
            order by instant(promised_delivery_date), arrival
        ),
        earlier_lines as (by_due_date rows between unbounded preceding and 1 preceding)
),

running as (
    select
        company_id, order_id, aim, delivered_date, put_away_at,
        row_number() over so_far as place,
        sum(units_picked) over so_far as units_so_far
    from counted
    where arrived_at is not null
    window so_far as (partition by company_id, order_id, aim order by arrived_at, arrival)
),

received as (
    select
        shares.*,
        (share = 0 and (units_before > 0 or is_reversed)) is not true as has_arrived,
        if(has_arrived, delivered_date, null) as arrived,
        if(has_arrived, put_away_at, null) as put_away
    from shares
    left join running using (company_id, order_id, aim)
    qualify row_number() over (
        partition by arrival
        order by share desc, if(units_so_far >= complete_at, place, null) asc, place desc
    ) = 1
)

select
    lines.* exclude (aim) replace (
        greatest(lines.units_picked, share) as units_picked,
        coalesce(arrived, lines.delivered_date) as delivered_date,
        coalesce(put_away, listed_put_away, lines.put_away_at) as put_away_at,
        greatest(lines.units_picked_import, units_import) as units_picked_import,
        greatest(lines.delivered_date_import, arrival_import) as delivered_date_import,
        greatest(lines.put_away_at_import, put_away_import) as put_away_at_import
    )
from aimed_lines as lines
inner join received using (arrival, company_id, order_id, aim)
inner join totals using (company_id, order_id, aim)
