"""The checks of chapter 05, by topic. They hold no answer."""
