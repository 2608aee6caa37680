-- The styles make saved values read back the same in any session.
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = '150ms'; SET LOCAL statement_timeout = '5s'; SET LOCAL jit = off;
SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres'; SET LOCAL extra_float_digits = 3
