-- OFFSET 0 keeps the planner from reading a whole index again for each range.
(SELECT *, ctid FROM ONLY {partition} WHERE ctid >= '({first},0)' AND ctid < '({end},0)' OFFSET 0) AS {alias}
