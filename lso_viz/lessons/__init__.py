"""One module per lesson, each with a `LESSON`. Modules that start with `_` are shared by a chapter."""
