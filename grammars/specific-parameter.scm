(function_item parameters: (parameters (parameter pattern: (identifier) type: (reference_type)) @specific-parameter))
