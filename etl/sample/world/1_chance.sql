-- Chance as a function of the seed, so that the same seed gives the same files on any thread.
create macro chance(subject, purpose) as
(
    hash(xor(hash(subject::hugeint + getvariable('seed')::hugeint * 1e12::hugeint), hash(purpose)))
    + 1.0
)
/ 18446744073709551617.0;

create macro one_of(choices, subject, purpose) as
choices[1 + floor(pow(chance(subject, purpose), 1.3) * len(choices))::integer];

-- Most steps take about the usual time, and a few take much longer.
create macro about_hours(usual, subject, purpose) as
to_seconds(round(
    3600 * usual * exp(
        0.55
        * sqrt(-2 * ln(chance(subject, purpose)))
        * cos(2 * pi() * chance(subject, purpose || '2'))
    )
));

create macro in_last_days(moment, days) as
getvariable('eventful') and moment >= getvariable('today') - days;

create macro by_now(moment) as if(moment < getvariable('today'), moment, null);

-- Quiet at weekends and busy before Christmas.
create macro busyness(on_day) as
[1.25, 1.15, 1.1, 1.05, 0.95, 0.4, 0.3][isodow(on_day)]
* (1 + 0.2 * cos(2 * pi() * (dayofyear(on_day) - 335) / 365));
