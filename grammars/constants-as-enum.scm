(type_item type: [(primitive_type) (type_identifier) (scoped_type_identifier)]) @constants-as-enum
