"""Is the course sound?"""
