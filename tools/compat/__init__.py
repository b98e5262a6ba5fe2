"""Holds the tree to what its releases have promised. docs/compatibility.md says what that is."""
