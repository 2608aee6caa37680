-- The undo log believes a commit that was acknowledged, so a crash must not be able to take one back.
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = '150ms'; SET LOCAL statement_timeout = '5s'; SET LOCAL jit = off;
SELECT set_config('synchronous_commit', 'local', true) WHERE current_setting('synchronous_commit') = 'off'
