(package_declaration [(identifier) (scoped_identifier)] @namespace)

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration type: (_) @typed name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(lambda_expression) @scope

(formal_parameter type: (_) @typed name: (identifier) @local)
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
(enhanced_for_statement type: (_) @typed name: (identifier) @local)
(instanceof_expression right: (_) @typed name: (identifier) @local)
(catch_formal_parameter (catch_type) @typed name: (identifier) @local)
(spread_parameter (variable_declarator name: (identifier) @local))
(resource type: (_) @typed name: (identifier) @local)
(local_variable_declaration
  type: (_) @_type declarator: (variable_declarator name: (_) @local value: (_) @typed)
  (#eq? @_type "var"))
(local_variable_declaration
  type: (_) @typed declarator: (variable_declarator name: (_) @local)
  (#not-eq? @typed "var"))
(field_declaration type: (_) @typed declarator: (variable_declarator name: (_) @field))
(record_declaration (formal_parameters (formal_parameter type: (_) @typed name: (_) @field)))

(import_declaration [(identifier) (scoped_identifier)] @qualified (asterisk)? @everything)

(superclass (_) @inherit)
(type_list (_) @inherit)
(method_invocation object: (_) @receiver name: (_) @call)
(method_invocation !object name: (_) @call @unshadowed)
(method_reference . (_) @receiver (identifier) @call .)
(object_creation_expression type: (_) @call)
(scoped_type_identifier) @use
(type_identifier) @use
(field_access object: (identifier) @use)
(marker_annotation name: (_) @use)
(annotation name: (_) @use)
