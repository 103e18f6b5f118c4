"""A course folder: its settings, gradebook, releases and exchange, all kept by nbgrader."""
