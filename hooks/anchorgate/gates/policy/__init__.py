"""Warns when a change makes the gates check less."""
