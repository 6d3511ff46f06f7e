- id: reox-scan
  name: reox scan
  description: Fails on unidiomatic Rust. Builds nothing.
  entry: reox scan --check
  language: python
  types: [rust]
  require_serial: true
- id: reox-fix
  name: reox fix
  description: Writes the verified rewrites. Builds and tests in a private copy.
  entry: reox fix --write
  language: python
  types: [rust]
  require_serial: true
