(package_header (qualified_identifier) @namespace)

(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(function_declaration
  name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @typed) @function
(function_declaration name: (_) @name) @function
(type_alias type: (identifier) @name) @type
(source_file (property_declaration (variable_declaration . (identifier) @name)) @variable)
(_ (modifiers (visibility_modifier "private"))) @hidden
(lambda_literal) @scope

(parameter . (identifier) @local (_) @typed)
(variable_declaration . (identifier) @local (_)? @typed)
(property_declaration (variable_declaration . (identifier) @local .) (call_expression) @typed)
(class_parameter (identifier) @field [(user_type) (nullable_type)] @typed)
(class_body (property_declaration [
  (variable_declaration (identifier) @field [(user_type) (nullable_type)] @typed)
  ((variable_declaration . (identifier) @field .) (call_expression) @typed)
]))

(import (qualified_identifier) @qualified ["*" @everything (identifier) @alias]?)

(delegation_specifier [(user_type) @inherit (constructor_invocation (user_type) @inherit)])
(call_expression . (navigation_expression . (_) @receiver (identifier) @call .))
(call_expression . (identifier) @call)
(user_type) @use
(navigation_expression . (identifier) @use)
