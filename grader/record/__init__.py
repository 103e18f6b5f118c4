"""The record: its facts, the one function that makes a grade of them, migrations and snapshots."""
