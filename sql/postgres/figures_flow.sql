-- Where finished jobs stay, their times give each queue's own rates.
count(*) FILTER (WHERE created_at > now() - interval '10 s' AND created_at <= now()) AS arrived,
count(*) FILTER (WHERE started_at > now() - interval '10 s' AND started_at <= now()) AS started
