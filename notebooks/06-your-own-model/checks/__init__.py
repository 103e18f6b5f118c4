"""The cases, expectations, mistakes and hints of chapter 06."""
