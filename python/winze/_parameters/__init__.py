"""Constructors written by tools/generate_options.py from the engine's option descriptions."""
