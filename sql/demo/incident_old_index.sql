CREATE INDEX job_common_i5 ON pgboss.job_common (name, start_after) WHERE state < 'active' AND NOT blocked
