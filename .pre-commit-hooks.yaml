# The hooks are serial because gcn-mirfix spreads files over all cores itself.
- id: gcn-mirfix
  name: gcn-mirfix
  description: Tidy AMDGPU MIR files in place
  entry: packaging/pre-commit-hook -i
  language: script
  files: \.mir$
  require_serial: true
- id: gcn-mirfix-check
  name: gcn-mirfix-check
  description: Show what tidying would change in AMDGPU MIR files, and fail
  entry: packaging/pre-commit-hook --diff
  language: script
  files: \.mir$
  require_serial: true
