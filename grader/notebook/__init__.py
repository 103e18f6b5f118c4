"""A notebook as a file: its cells' roles, reading it, and repairing it."""
