"""The translations, and the code that extracts and compiles them."""
