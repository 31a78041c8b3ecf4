"""The translations, and the code that compiles them."""
