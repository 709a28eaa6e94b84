(class_specifier name: (type_identifier) @name body: (_)) @class
(alias_declaration name: (_) @name type: (_) @typed) @type
(function_definition type: (_)? @typed declarator: (function_declarator declarator: (_) @name @path)) @function
(function_definition type: (_) @typed declarator: (_ (function_declarator declarator: (_) @name @path))) @function
(field_declaration
  declarator: (function_declarator declarator: (field_identifier) @name)
  default_value: (_)) @method
(lambda_expression) @scope

(declaration
  type: (placeholder_type_specifier)
  declarator: (init_declarator declarator: [(identifier) @local (_ (identifier) @local)] value: (_) @typed))

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherit)
(call_expression function: [(qualified_identifier) (template_function)] @call)
(new_expression type: (_) @call)
