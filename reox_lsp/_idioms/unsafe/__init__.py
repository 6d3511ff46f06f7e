"""The rules that remove `unsafe`. Each looks at a whole package and may edit several files."""
