-- One row per text in `different_texts`, as a number with a decimal point and with a decimal comma.
with stripped as (
    select
        cell,
        nullif(regexp_extract(lower(cell), currency_signs()), '') as currency_sign,
        suffix(cell, '%') as is_percent,
        trim(replace(
            regexp_replace(
                lower(cell),
                ' ?(' || currency_signs() || ') ?'
                || '| ?(%|pcs|ea|units?|days?|(шт|szt)\.?|adet|[个個件개])$',
                '', 'g'
            ),
            '−', '-'
        )) as signed
    from different_texts
),

-- In 1.234,- the dash stands for no cents, and is no minus.
completed as (
    select * replace (regexp_replace(signed, '(\d[.,])[-–]+$', '\100') as signed)
    from stripped
),

-- Nobody gives rupiah to three decimals, or writes yen, yuan or won with a decimal comma.
ungrouped as (
    select
        * replace (
            case
                when currency_sign is null then signed
                when currency_of(currency_sign) = 'IDR'
                    then regexp_replace(signed, '^(-?[1-9]\d{0,2})[.,](\d{3})$', '\1\2')
                when currency_of(currency_sign) in ('JPY', 'CNY', 'KRW', '¥', '元')
                    then regexp_replace(signed, '^(-?[1-9]\d{0,2}),(\d{3})$', '\1\2')
                else signed
            end as signed
        )
    from completed
),

unsigned as (
    select
        cell,
        currency_sign,
        is_percent,
        -- Accountants write a negative amount in brackets, SAP with the minus behind it.
        if(regexp_full_match(signed, '-.+|\(.+\)|.+-'), -1, 1) as direction,
        regexp_replace(
            regexp_replace(signed, '^[-+](.+)$|^\((.+)\)$|^(.+)-$', '\1\2\3'),
            '[ ''’\x{202f}\x{2009}](\d{3})', '\1', 'g'
        ) as digits
    from ungrouped
)

select
    cell,
    currency_sign,
    is_percent,
    -- Accounting formats show zero as a dash behind the currency sign.
    is_gap(cell) or digits = '-' as is_empty,
    case
        when regexp_full_match(digits, '(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[-+]?\d+)?')
            then direction * try_cast(replace(digits, ',', '') as double)
    end as point,
    case
        when regexp_full_match(digits, '(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[-+]?\d+)?')
            then direction * try_cast(replace(replace(digits, '.', ''), ',', '.') as double)
    end as comma
from unsigned
