select *
from (
    values
    ('WELCOME*', 'Email', 'Own list', 'Sign-up', 'Email'),
    ('NEWS-*', 'Email', 'Own list', 'Newsletter', 'Email'),
    ('NEWS-VIP', 'Loyalty', 'Own list', 'Members', 'Email'),
    ('POD-MILES', 'Podcast', 'Long Miles', 'Host read', 'Audio'),
    ('POD-PANTRY', 'Podcast', 'The Pantry Hour', 'Host read', 'Audio'),
    ('CREATOR-*', 'Influencer', 'Creator network', 'Short video', 'Video'),
    ('AFF-*', 'Affiliate', 'Deal sites', 'Voucher page', 'Web')
) as rules (code, channel, vendor, subchannel, media_type)
