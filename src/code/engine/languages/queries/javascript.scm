(function_declaration name: (identifier) @name) @function
(method_definition name: (_) @name) @method
(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @value) @method
(assignment_expression
  left: (_ property: (_) @name) @_target
  right: [(arrow_function) (function_expression)] @value
  (#match? @_target "^(module\\.)?exports\\.\\w+$")) @function
(assignment_expression
  left: (_
    object: [(identifier) @owner (_ object: (identifier) @owner property: (_) @_prototype)]
    property: (_) @name)
  right: [
    (arrow_function)
    (function_expression)
    (assignment_expression right: (function_expression))
  ] @value
  (#eq? @_prototype "prototype")
  (#not-any-of? @owner "module" "exports")) @method
(assignment_expression
  left: (_ object: (identifier) @owner property: (_) @_prototype)
  right: (object)
  (#eq? @_prototype "prototype")) @extension
(assignment_expression right: (class name: (_) @name) @class)
(assignment_expression
  left: (_) @_target right: (function_expression name: (_) @name) @function
  (#match? @_target "^(module\\.exports|\\w+)$"))
(variable_declarator name: (identifier) @name value: (_)? @valued) @variable
[(arrow_function) (function_expression)] @scope

(formal_parameters (_) @pattern @parameter)
(field_definition property: (_) @field value: (_)? @valued)
(field_definition value: (identifier) @use)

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
(variable_declarator
  name: (identifier) @exported value: (assignment_expression) @main
  (#match? @main "^(exports\\s*=\\s*)?module\\.exports\\s*="))
(assignment_expression
  left: (member_expression) @field @ofModule @main right: (_) @valued
  (#eq? @field "module.exports"))
(assignment_expression
  left: (_ object: (_) @ofModule property: (_) @field) right: (_) @valued
  (#any-of? @ofModule "exports" "module.exports"))
(assignment_expression
  left: (_ object: (_) @_target property: (_) @exportedAs)
  right: (identifier) @exported
  (#any-of? @_target "exports" "module.exports"))
(assignment_expression
  left: (_ object: (_) @_target property: (_) @exported)
  right: [(arrow_function) (function_expression)]
  (#any-of? @_target "exports" "module.exports"))

(class_heritage [(identifier) (member_expression)] @inherit)
