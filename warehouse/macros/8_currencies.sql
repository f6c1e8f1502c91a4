-- Currencies.

-- The currency of an amount that is written with a sign. Several currencies share a sign such as $,
-- and then it stands for the stated one, if that is among them.
create macro currency_meant(written, stated) as
if(
    written is null or list_contains(
        map {
            '$': [
                'USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'TWD', 'MXN', 'ARS', 'CLP', 'COP', 'BRL',
                'BBD', 'BMD', 'BND', 'BSD', 'BZD', 'FJD', 'GYD', 'JMD', 'KYD', 'NAD', 'TTD', 'XCD'
            ],
            '¥': ['JPY', 'CNY'],
            'KR': ['SEK', 'NOK', 'DKK', 'ISK']
        }[written],
        stated
    ),
    stated, written
);

-- Whether an amount can be in the usual currency: it names none or the same, or either of the two
-- is a sign for the other.
create macro fits_currency(written, usual) as
written is null or (
    usual is not null
    and (currency_meant(written, usual) = usual or currency_meant(usual, written) = written)
);
