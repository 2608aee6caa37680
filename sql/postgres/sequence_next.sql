-- Where a sequence stands that has given no value since it was made or restarted.
SELECT last_value AS value FROM {sequence}
