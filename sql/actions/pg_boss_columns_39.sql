ALTER TABLE {schema}.version DROP monitor_backoff_on;
ALTER TABLE {schema}.queue DROP monitor_claim_on;
DELETE FROM {schema}.bam WHERE version = 40 AND status <> 'completed'
