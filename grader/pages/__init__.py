"""Feedback pages, the class report and grade exports."""
