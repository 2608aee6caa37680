-- A reader of the scheduler's rows, which is who pays for its overflow.
SELECT count(*) FROM river_job WHERE state = 'scheduled'
