(function_declaration name: (identifier) @name) @function
(method_definition name: (_) @name) @method
(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @method
(assignment_expression
  left: (_
    object: (_ object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  right: (function_expression)
  (#eq? @_prototype "prototype")) @method
(assignment_expression
  left: (_ property: (_) @name) @_target
  right: [(arrow_function) (function_expression)]
  (#match? @_target "^(module\\.)?exports\\.\\w+$")) @function
(assignment_expression right: (class name: (_) @name) @class)
(assignment_expression right: (function_expression name: (_) @name) @function)
(variable_declarator name: (identifier) @name value: (_)? @typed) @variable

(formal_parameters (identifier) @local)
(field_definition property: (_) @field value: (new_expression) @typed)

(variable_declarator
  name: (identifier) @alias
  value: (_
    object: (_ function: (identifier) @_require arguments: (arguments . (string) @from))
    property: (_) @imported)
  (#eq? @_require "require"))
(assignment_expression
  left: (member_expression) @_target
  right: [
    (identifier) @exported @main
    (class name: (_) @exported) @main
    (function_expression name: (_) @exported) @main
    (object [
      (shorthand_property_identifier) @exported
      (pair key: (_) @exportedAs value: (identifier) @exported)
      (pair key: (_) @exported value: [(arrow_function) (function_expression)])
      (method_definition name: (_) @exported)
    ])
    (_ function: (identifier) arguments: (arguments . (string) @from)) @everything @reexport
  ]
  (#eq? @_target "module.exports"))
(assignment_expression
  left: (_ object: (_) @_target property: (_) @exportedAs)
  right: (identifier) @exported
  (#any-of? @_target "exports" "module.exports"))
(assignment_expression
  left: (_ object: (_) @_target property: (_) @exported)
  right: [(arrow_function) (function_expression)]
  (#any-of? @_target "exports" "module.exports"))

(class_heritage [(identifier) (member_expression)] @inherit)
