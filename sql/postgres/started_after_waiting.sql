-- A job that started lately, and not at once.
started_at BETWEEN now() - interval '30 min' AND now() AND started_at > created_at + interval '10 s'
