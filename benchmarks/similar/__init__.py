"""Disguised copies, planted in a class of sample students."""
