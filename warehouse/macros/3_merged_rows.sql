-- Reading merged rows: whose an order is, and which file gave a value.

-- Where two clients use one order number, the later one's order goes to a company of its own.
create macro own_company(company_id, client_id) as
if(company_id = 'default', client_id, client_id || ' (' || company_id || ')');

-- The other way: for its Now and its files, such an order still belongs with the client's others.
create macro home_company(company_id, client_id) as
case
    when company_id = client_id then 'default'
    when prefix(company_id, client_id || ' (') then company_id[length(client_id) + 3:-2]
    else company_id
end;

-- A merged row's `arrival` is its first import's position and its row number, as one number.
create macro import_of(arrival) as (arrival >> 32)::integer;

-- A field that can be the order's or its lines' is the order's, until a later file of orders gives
-- it line by line.
create macro of_order(given, order_import, lines_import) as
if(lines_import > order_import, null, given);

-- A value given for the whole order replaces what its lines had before. If it then stops being the
-- order's, those lines keep it as their own.
create macro of_line(given, line_import, for_order, order_import, lines_import) as
case
    when for_order is null or order_import <= line_import then given
    when lines_import > order_import then for_order
end;

-- Of a note and an order with the same number, whether the note is that order's. An order that gets
-- its first client, or has none any more, is still the same order.
create macro is_noted_on(noted, orders) as
case
    when noted.client_id = orders.client_id
        then
            home_company(noted.company_id, noted.client_id)
            = home_company(orders.company_id, orders.client_id)
    when noted.company_id <> orders.company_id then false
    when noted.client_id = 'unknown' then orders.is_first_client
    else orders.client_id = 'unknown'
end;
