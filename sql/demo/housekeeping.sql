-- Keeps a demo that is left running small.
DELETE FROM pgboss.job WHERE completed_on BETWEEN now() - interval '10 min' AND now() - interval '5 min' AND name <> 'sales-report';
DELETE FROM river_job WHERE state = 'completed' AND finalized_at < now() - interval '5 min';
DELETE FROM inbox_entries WHERE chat_id = 'chat-1' AND status = 'acked' AND delivered_at < now() - interval '5 min';
