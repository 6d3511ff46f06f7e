"""The integrity gate, with one module for each kind of offence."""
