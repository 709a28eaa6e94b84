(namespace_definition name: (_) @namespace)

(class_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name return_type: (_)? @typed) @function
(method_declaration name: (_) @name return_type: (_)? @typed) @method
[(anonymous_function) (arrow_function)] @scope

(simple_parameter type: (_)? @typed name: (_) @local)
(assignment_expression left: (variable_name) @local right: (_) @typed)
(property_promotion_parameter type: (_) @typed name: (_) @field @local) @promoted
(property_declaration type: (_) @typed (property_element name: (_) @field))
(assignment_expression
  left: (member_access_expression object: (variable_name) @_this name: (name) @field)
  right: (_) @typed
  (#eq? @_this "$this"))

(namespace_use_declaration) @qualified
(require_expression [(string) (encapsed_string)] @from)
(require_once_expression [(string) (encapsed_string)] @from)
(include_expression [(string) (encapsed_string)] @from)
(include_once_expression [(string) (encapsed_string)] @from)
((binary_expression left: (_) @_folder right: [(string) (encapsed_string)] @from)
  (#match? @_folder "^(__DIR__|dirname\\(__FILE__\\))$")
  (#match? @from "\\.php.$"))

(base_clause (_) @inherit)
(class_interface_clause (_) @inherit)
(use_declaration [(name) (qualified_name)] @inherit)
(member_call_expression object: (_) @receiver name: (name) @call)
(nullsafe_member_call_expression object: (_) @receiver name: (name) @call)
(scoped_call_expression scope: (_) @receiver name: (name) @call)
(function_call_expression function: [(name) (qualified_name)] @call)
(object_creation_expression [(name) (qualified_name)] @call)
(named_type) @use
(class_constant_access_expression . [(name) (qualified_name)] @use)
