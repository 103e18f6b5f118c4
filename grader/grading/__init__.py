"""The batch: schedule, judge, and one gradebook writer."""
