"""What each LMS means by its files."""
