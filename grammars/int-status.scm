(function_item return_type: [(type_identifier) (scoped_type_identifier)]) @int-status
