"""The checks of chapter 03, by topic. They hold no answer."""
