"""Runs, goals and attempts; batching; the journal."""
