"""The race's operators."""
