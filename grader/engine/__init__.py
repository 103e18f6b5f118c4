"""Repair, run and judge one hand-in. It uses no database and no nbgrader."""
