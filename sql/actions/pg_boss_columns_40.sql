ALTER TABLE {schema}.version ADD monitor_backoff_on timestamptz;
ALTER TABLE {schema}.queue ADD monitor_claim_on timestamptz;
UPDATE {schema}.queue SET monitor_claim_on = monitor_on
