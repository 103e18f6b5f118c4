"""One module or package per chapter, each with a `CHAPTER`."""
