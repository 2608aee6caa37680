-- It never commits.
BEGIN;
UPDATE stock SET warehouse = 'berlin' WHERE warehouse IS NULL
