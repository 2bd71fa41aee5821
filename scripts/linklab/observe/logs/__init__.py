"""Readers that turn a build log into the facts of `linklab.model.log`."""
