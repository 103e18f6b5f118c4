"""The checks of chapter 02, by topic. They hold no answer."""
