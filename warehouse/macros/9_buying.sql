-- Purchase orders.

-- Its letters keep it apart from the numbers that other systems give.
create macro po_number(order_no) as printf('OL-%04d', order_no);

create macro is_number_of(po_id, order_no) as upper(trim(po_id)) = po_number(order_no);

-- The day on which an order is placed. One from an old count is a trial on an old export.
create macro order_day(today, counted_on) as
if(today - counted_on between 0 and 45, today, counted_on);

create macro line_cost(units, unit_cost) as
round(units::decimal(18, 3) * unit_cost::decimal(20, 6), 2)::decimal(38, 2);

create macro time_in_words(days) as
case
    when days >= 730 then printf('%.1f years', days / 365)
    when days >= 90 then printf('%.0f months', days / 30.4)
    else count_of_days(days)
end;

create macro exact_units(units) as rtrim(rtrim(format('{:,.3f}', units::double), '0'), '.');
