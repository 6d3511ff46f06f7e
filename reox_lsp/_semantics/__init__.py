"""Modules, names, declared types and data flow, read from syntax alone."""
