"""Turns the actions that cure a fault into words, a place and a patch."""
