(package_clause (package_identifier) @namespace)

(function_declaration
  name: (_) @name
  result: (parameter_list . (parameter_declaration type: (_) @typed))) @function
(function_declaration name: (_) @name result: (_)? @typed) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  result: (parameter_list . (parameter_declaration type: (_) @typed))) @method
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  result: (_)? @typed) @method
(method_elem name: (_) @name result: (_)? @typed) @method
(type_spec name: (_) @name type: (struct_type)) @class
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name type: (_) @typed) @type
(const_spec name: (identifier) @name) @variable
(var_spec name: (identifier) @name type: (_) @typed) @variable
(var_spec name: (identifier) @name value: (expression_list . (_) @typed)) @variable
[(func_literal) (function_type)] @scope

(parameter_declaration (identifier) @local type: (_) @typed)
(short_var_declaration
  left: (expression_list . (identifier) @local)
  right: (expression_list . [
    (unary_expression operand: (composite_literal type: (_) @typed))
    (composite_literal type: (_) @typed)
    (call_expression function: (_) @typed)
    (type_assertion_expression type: (_) @typed)
    (selector_expression) @typed
  ]))
(short_var_declaration left: (expression_list (identifier) @local))
(variadic_parameter_declaration name: (identifier) @local)
(type_switch_statement alias: (expression_list (identifier) @local))
(receive_statement left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
(field_declaration name: (_) @field type: (_) @typed)

(import_spec !name path: (_) @from @unaliased)
(import_spec name: [(package_identifier) @whole (dot) @everything (blank_identifier)] path: (_) @from)

(field_declaration !name type: (_) @inherit)
(interface_type (type_elem . (_) @inherit .))
(call_expression function: (selector_expression operand: (_) @receiver field: (_) @call))
(call_expression function: (identifier) @call)
(qualified_type) @use
(type_identifier) @use @unshadowed
(argument_list [(identifier) (selector_expression)] @use)
(keyed_element (literal_element [(identifier) (selector_expression)] @use) .)
(literal_value (literal_element (identifier) @use))
(binary_expression (identifier) @use)
(selector_expression operand: (identifier) @use)
(index_expression operand: (identifier) @use)
(return_statement (expression_list (identifier) @use))
(expression_case value: (expression_list (identifier) @use))
(_ right: (expression_list (identifier) @use))
