BEGIN;
SELECT id FROM river_job WHERE state = 'scheduled' AND queue = 'orders' LIMIT 1000
