"""Boots a kernel in an emulator, and talks to its serial console."""
