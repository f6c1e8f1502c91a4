-- Fines and charges.

-- The two parts add up and are rounded once. A percentage of an unknown value is unknown.
create macro fine_for(fined_value, fine_pct, fine_per_order) as
round(
    if(fine_pct > 0, fined_value::decimal(38, 6) * fine_pct * 0.01, 0)
    + coalesce(fine_per_order, 0),
    2
)::decimal(18, 2);

-- Whether a charge's status says that all of it was taken back.
create macro is_waived(status) as
coalesce(
    regexp_matches(
        lower(status),
        'reversed|waived|cancel|void|withdrawn|repaid|refunded|paid back|storn|annul|anulad'
        || '|dispute\W*(approved|accepted|won)'
    ) and not regexp_matches(lower(status), '\b(not|non|un)|part|teil|parcial|pending|request'),
    false
);

-- What an order was charged, less what was taken back. A list may both mark a charge as reversed
-- and have a row for the reversal, so the larger of the two counts.
create macro net_charge(amount, status) as
coalesce(sum(amount) filter (amount > 0), 0) - greatest(
    coalesce(sum(amount) filter (amount > 0 and is_waived(status)), 0),
    coalesce(-sum(amount) filter (amount < 0), 0)
);
