"""Puts the evidence to the rules of the causes, and ranks what they find."""
