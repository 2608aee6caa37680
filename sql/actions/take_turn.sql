-- One action at a time in a database. The number spells "queuesco". The session ends, and frees the lock, if its client falls silent.
SELECT pg_try_advisory_lock(8175552240714343279) AS mine,
       CASE WHEN current_setting('idle_session_timeout', true) IS NOT NULL THEN set_config('idle_session_timeout', '12000', false) END,
       (SELECT min(pid) FROM pg_locks
        WHERE locktype = 'advisory' AND granted AND (classid::bigint << 32 | objid::bigint) = 8175552240714343279
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS holder
