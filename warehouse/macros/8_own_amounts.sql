-- The user's own amounts.

-- The currency of an amount that is written with a sign. Several currencies share a sign such as $,
-- and then it stands for the stated one, if that is among them.
create macro currency_meant(written, stated) as
case
    when written is null then stated
    when written = '$' and (suffix(stated, 'D') or stated in ('MXN', 'ARS', 'CLP', 'COP', 'BRL'))
        then stated
    when written = '¥' and stated in ('JPY', 'CNY') then stated
    when written = 'KR' and stated in ('SEK', 'NOK', 'DKK', 'ISK') then stated
    else written
end;
