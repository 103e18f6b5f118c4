"""From a download to each student's files, and the store that keeps them."""
