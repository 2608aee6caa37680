-- Rails and the others switch these on, and their deletes cascade.
PRAGMA foreign_keys = ON
