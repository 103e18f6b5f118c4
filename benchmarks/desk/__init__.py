"""The desk in real Chromium: two markers on one class, and the time to the next answer."""
