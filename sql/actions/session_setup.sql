-- The action's connection is its own, so session settings are safe here.
-- With the connection check (14 and later), the server stops a statement whose client has been killed.
SELECT set_config('statement_timeout', '0', false), set_config('lock_timeout', '0', false),
       set_config('idle_in_transaction_session_timeout', '10000', false),
       (SELECT set_config(name, '250', false) FROM pg_settings WHERE name = 'client_connection_check_interval')
