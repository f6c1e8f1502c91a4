-- A year of daily sales in one client's six shops. A few products stopped selling months ago.
-- What happens: Utrecht runs out of products of which Ghent has far too many.
create table shelves as
select
    product_no,
    shop_id,
    product_no * 100 + shop_no as shelf,
    (0.2 + 3 * pow(chance(product_no, 'appeal'), 2))
    * (0.6 + 0.8 * chance(shelf, 'footfall')) as pace,
    getvariable('eventful') and product_no % 12 = 2 as is_lopsided,
    product_no % 20 = 19 as is_discontinued
from range(1, 61) as products (product_no)
cross join
    unnest(['Amsterdam', 'Utrecht', 'Ghent', 'Cologne', 'Lille', 'Online'])
    with ordinality as shops (shop_id, shop_no);

create table shelf_days as
with sold as (
    select
        shelves.*,
        ago,
        getvariable('today') - ago::integer as on_day,
        pace * [0.8, 0.8, 0.9, 1, 1.2, 1.6, 0.7][isodow(on_day)]
        * (1 + 0.15 * cos(2 * pi() * (dayofyear(on_day) - 335) / 365))
        -- The week of its promotion.
        * if(getvariable('eventful') and product_no = 3 and ago between 43 and 49, 1.5, 1)
            as expected,
        if(
            (is_discontinued and ago < 130) or ago = 0, 0,
            floor(
                expected * -ln(chance(shelf * 1000 + ago, 'sold'))
                + chance(shelf * 1000 + ago, 'round')
            )
        )::integer as quantity
    from shelves
    cross join range(366) as past (ago)
)

select
    *,
    sum(quantity) over (partition by shelf order by ago) as sold_since,
    sum(quantity) over (partition by shelf order by ago desc) as sold_so_far
from sold;
