"""Builds the static site from the Markdown of the checkout."""
