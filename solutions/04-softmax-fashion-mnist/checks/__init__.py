"""The checks of chapter 04, by topic. They hold no answer."""
