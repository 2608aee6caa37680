-- What the story needs beside the queues: the stock that orders update, two more queues, and a schedule.
CREATE TABLE stock (sku int PRIMARY KEY, reserved int NOT NULL DEFAULT 0, warehouse text);
INSERT INTO stock (sku) SELECT generate_series(0, 499);
ALTER TABLE pgboss.queue ADD retention_seconds int DEFAULT 1209600, ADD expire_seconds int DEFAULT 900,
    ADD retry_limit int DEFAULT 2, ADD retry_backoff boolean DEFAULT false, ADD notify boolean DEFAULT false;
ALTER TABLE pgboss.schedule ADD timezone text DEFAULT 'UTC', ADD data jsonb, ADD options jsonb DEFAULT '{}';
INSERT INTO pgboss.queue (name) VALUES ('checkout'), ('sales-report');
INSERT INTO pgboss.schedule (name, cron, data) VALUES ('sales-report', '0 3 * * *', '{"range": "yesterday"}');
UPDATE pgboss.version SET cron_on = now()
