(namespace_declaration name: (_) @namespace)
(file_scoped_namespace_declaration name: (_) @namespace)

(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration returns: (_) @typed name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(lambda_expression) @scope

(parameter type: (_)? @typed name: (_) @local)
(method_declaration parameters: (_ . (parameter (modifier) @extends name: (_) @local) @parameter) (#eq? @extends "this"))
(implicit_parameter) @local
(foreach_statement left: (identifier) @local)
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @local (_) @typed))
(variable_declaration type: (_) @typed (variable_declarator name: (_) @local) (#not-eq? @typed "var"))
(field_declaration (variable_declaration type: (_) @typed (variable_declarator name: (_) @field)))
(property_declaration type: (_) @typed name: (_) @field)
(class_declaration (parameter_list (parameter type: (_) @typed name: (_) @field)))

(using_directive "global"? @everywhere !name [(identifier) (qualified_name)] @qualified @everything)
(using_directive name: (_) @alias [(identifier) (qualified_name)] @qualified)

(base_list [(identifier) (qualified_name) (generic_name)] @inherit)
(invocation_expression function: [
  (member_access_expression expression: _ @receiver name: [(identifier) @call (generic_name (identifier) @call)])
  (conditional_access_expression condition: (_) @receiver (member_binding_expression name: (identifier) @call))
  (identifier) @call
  (generic_name) @call
])
(object_creation_expression type: (_) @call)
(variable_declaration type: (identifier) @use)
(parameter type: (identifier) @use)
(property_declaration type: (identifier) @use)
(method_declaration returns: (identifier) @use)
(nullable_type (identifier) @use)
(generic_name (identifier) @use)
(type_argument_list (identifier) @use)
(member_access_expression expression: (identifier) @use)
(argument (identifier) @use)
