select *
from (
    values
    ('WELCOME*', 'Email', 'Own list', 'Sign-up', 'Email', null),
    ('NEWS-*', 'Email', 'Own list', 'Newsletter', 'Email', null),
    ('NEWS-VIP', 'Loyalty', 'Own list', 'Members', 'Email', null),
    ('POD-MILES', 'Podcast', 'Long Miles', 'Host read', 'Audio', null),
    ('POD-PANTRY', 'Podcast', 'The Pantry Hour', 'Host read', 'Audio', 5),
    ('CREATOR-*', 'Influencer', 'Creator network', 'Short video', 'Video', 12),
    ('AFF-*', 'Affiliate', 'Deal sites', 'Voucher page', 'Web', 8)
) as rules (code, channel, vendor, subchannel, media_type, commission_pct)
