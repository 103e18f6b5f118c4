"""The checks of chapter 01, by topic. They hold no answer."""
