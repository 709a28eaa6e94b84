(package_declaration [(identifier) (scoped_identifier)] @namespace)

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration type: (_) @typed name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(annotation_type_element_declaration type: (_) @typed name: (_) @name) @method
(lambda_expression) @scope
(object_creation_expression type: (_) @implemented (class_body) @scope @anonymous)
(enum_constant name: (_) @implemented body: (_) @scope @anonymous)
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @block

(method_declaration (modifiers "private")) @hidden
(type_parameter (type_identifier) @generic (type_bound)? @typed)
(formal_parameter type: (_) @typed name: (identifier) @local dimensions: (_)? @many) @parameter
(spread_parameter (_unannotated_type) @typed (variable_declarator name: (_) @local)) @parameter @many @variadic
(lambda_expression parameters: [(identifier) @local @parameter (inferred_parameters (identifier) @local @parameter)])
(lambda_expression body: (expression) @returned)
(_ arguments: (argument_list (lambda_expression) @callback) @passed) @callee
(local_variable_declaration type: (_) @expected declarator: (_ value: (lambda_expression) @callback))
(field_declaration type: (_) @expected declarator: (_ value: (lambda_expression) @callback))
(cast_expression type: (_) @expected value: (lambda_expression) @callback)
(enhanced_for_statement type: (_) @typed name: (identifier) @local (#not-eq? @typed "var"))
(enhanced_for_statement name: (identifier) @local value: (_) @iterated)
(instanceof_expression right: (_) @typed name: (identifier) @local)
(catch_formal_parameter (catch_type) @typed name: (identifier) @local)
(resource type: (_) @typed name: (identifier) @local (#not-eq? @typed "var"))
(resource name: (identifier) @local value: (_) @valued)
(local_variable_declaration
  type: (_) @_type declarator: (variable_declarator name: (_) @local value: (_) @valued)
  (#eq? @_type "var"))
(local_variable_declaration
  type: (_) @typed declarator: (variable_declarator name: (_) @local dimensions: (_)? @many)
  (#not-eq? @typed "var"))
(field_declaration type: (_) @typed declarator: (variable_declarator name: (_) @field @local))
(constant_declaration type: (_) @typed declarator: (variable_declarator name: (_) @field))
(record_declaration (formal_parameters (formal_parameter type: (_) @typed name: (_) @field)))
(enum_constant name: (_) @field @constant)

(import_declaration [(identifier) (scoped_identifier)] @qualified (asterisk)? @everything)

(superclass (_) @inherit)
(type_list (_) @inherit)
(method_invocation object: (_) @receiver name: (_) @call arguments: (_) @arguments)
(method_invocation !object name: (_) @call @unshadowed arguments: (_) @arguments)
(method_reference . (_) @receiver (identifier) @call .)
(object_creation_expression type: (_) @call arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (_) @call arguments: (_) @arguments)
[(scoped_type_identifier) (type_identifier)] @use @unshadowed
(field_access object: (identifier) @use)
(marker_annotation name: (_) @use)
(annotation name: (_) @use)
