-- Unlike Planner::IndexesOnly this leaves bitmap scans on, which a GIN index needs.
SELECT set_config('enable_seqscan', 'off', true)
