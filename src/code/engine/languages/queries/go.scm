(package_clause (package_identifier) @namespace)

(function_declaration name: (_) @name result: (_)? @typed) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  result: (_)? @typed) @method
(method_elem name: (_) @name result: (_)? @typed) @method
(type_spec name: (_) @name type: (struct_type)) @class
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name type: (_) @typed) @type
(type_alias name: (_) @name type: (_) @typed) @type
(const_spec name: (identifier) @name type: (_)? @typed) @variable
(var_spec name: (identifier) @name type: (_) @typed) @variable
(var_spec name: (identifier) @name value: (expression_list . (_) @valued)) @variable
(func_literal result: (_)? @typed) @scope
(function_type) @scope
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (communication_case)] @block

(type_parameter_declaration name: (_) @generic type: (_) @typed)
(method_declaration receiver: (_ (_ type: [
  (generic_type type_arguments: (_ (_) @generic))
  (pointer_type (generic_type type_arguments: (_ (_) @generic)))
])))
(parameter_declaration (identifier) @local type: (_) @typed)
(variadic_parameter_declaration name: (identifier) @local type: (_) @typed) @many
(_ parameters: (parameter_list (parameter_declaration (identifier) @local) @parameter))
(_ parameters: (parameter_list [(parameter_declaration !name type: (_) @typed) (variadic_parameter_declaration)] @parameter))
(var_spec (identifier) @local type: (_) @typed)
(short_var_declaration left: (_) @pattern right: (_) @valued)
(receive_statement left: (_) @pattern right: (_) @valued)
(range_clause left: (_) @pattern right: (_) @iterated)
(type_switch_statement alias: (_) @local value: (_) @valued)
(type_switch_statement alias: (_) @local (type_case . (_) @typed . ":") @within)
(type_spec type: (struct_type (_ [
  (field_declaration (field_identifier) @field type: (_) @typed)
  (field_declaration !name type: (_) @inherit)
])))

(import_spec !name path: (_) @from @unaliased)
(import_spec name: [(package_identifier) @whole (dot) @everything (blank_identifier)] path: (_) @from)

(interface_type (type_elem . (_) @inherit .))
(call_expression function: (identifier) @call)
(selector_expression) @member
(qualified_type) @use
(type_identifier) @use @unshadowed
(argument_list (identifier) @use)
(keyed_element (literal_element (identifier) @use) .)
(literal_value (literal_element (identifier) @use))
(binary_expression (identifier) @use)
(index_expression operand: (identifier) @use)
(expression_list (identifier) @use)
