"""nbgrader's rows and folders. They mirror the record, and what others change in them is taken in."""
