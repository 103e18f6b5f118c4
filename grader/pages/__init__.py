"""Feedback, the class report and similar work, through one renderer."""
