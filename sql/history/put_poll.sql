INSERT INTO poll VALUES (?, ?, ?)
