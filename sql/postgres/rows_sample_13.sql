-- 13 cannot scan a range of pages.
{table} TABLESAMPLE SYSTEM (100.0 / {stride})
