-- A year of purchase orders: one client's for its shops, and two others' for the warehouses.
-- What happens: Meridian Trading takes longer than it quotes, and Oakline often sends too little.
with placed as (
    select
        purchase_no,
        purchase_no % 4 as supplier_no,
        getvariable('today') - (purchase_no * 365 // 600)::integer - 1 as ordered_on,
        one_of(['C01', 'C02', 'C03'], purchase_no, 'buyer') as client_id,
        one_of(
            if(
                client_id = 'C01', ['Amsterdam', 'Cologne', 'Lille', 'Online'],
                ['RTM', 'LEJ', 'LYS']
            ),
            purchase_no, 'receiver'
        ) as site_id,
        ordered_on + [10, 21, 14, 18][1 + supplier_no] as due_on,
        case
            when getvariable('eventful') and supplier_no = 1 and chance(purchase_no, 'slow') < 0.6
                then 2 + floor(12 * chance(purchase_no, 'delay'))
            when chance(purchase_no, 'late') < 0.06 then 1 + floor(4 * chance(purchase_no, 'delay'))
            else -floor(3 * chance(purchase_no, 'early'))
        end::integer as days_late,
        due_on + days_late + to_minutes((420 + 480 * chance(purchase_no, 'hour'))::integer)
            as arrives_at,
        arrives_at + about_hours(if(site_id = 'LEJ', 14, 5), purchase_no, 'put away') as stored_at
    from range(600) as purchases (purchase_no)
),

lines as (
    select
        placed.*,
        line_no,
        purchase_no * 10 + line_no as line_seed,
        -- Every fourth product is the same supplier's.
        4 * ((purchase_no // 4 + 5 * line_no) % 14 + 1) + supplier_no as product_no,
        6 * (2 + floor(8 * chance(line_seed, 'units')))::integer as units_ordered,
        chance(line_seed, 'short') < if(getvariable('eventful') and supplier_no = 2, 0.15, 0.015)
            as is_short
    from placed
    cross join range(1, 4) as numbers (line_no)
    where line_no = 1 or chance(purchase_no, 'lines') * 3 > line_no - 1
)

select
    'PO-' || (4600 - purchase_no) as order_id,
    client_id,
    site_id,
    ['Fjell Supply', 'Meridian Trading', 'Oakline', 'Tern Goods'][1 + supplier_no] as supplier_id,
    ordered_on as order_date,
    due_on as promised_delivery_date,
    line_no as line_id,
    sku(product_no) as variant_id,
    units_ordered,
    if(by_now(arrives_at) is null, 0, units_ordered - if(is_short, 6, 0)) as units_received,
    round(price(product_no) * (0.4 + 0.2 * chance(product_no, 'cost')), 2) as unit_cost,
    'EUR' as currency,
    by_now(arrives_at) as delivered_date,
    by_now(stored_at) as put_away_at,
    if(by_now(arrives_at) is null, 'Open', 'Closed') as order_status
from lines
-- Nothing is bought any more of the products that have stopped selling.
where product_no % 20 <> 19 or ordered_on < getvariable('today') - 160
order by order_id, line_id
