; What JavaScript and TypeScript share. Naming a call, a member or a class element as a parent costs
; every start several milliseconds of analysis, so `_` stands in where the fields identify the node.

(generator_function_declaration name: (identifier) @name) @function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(class_declaration name: (_) @name) @class
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @value) @method
(generator_function) @scope
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @block

(arrow_function parameter: (identifier) @local @parameter)
(arrow_function body: (expression) @returned)
(return_statement (_) @returned)
(variable_declarator name: [(object_pattern) (array_pattern)] @pattern value: (_) @valued)
(variable_declaration (variable_declarator name: (_) @pattern)) @hoisted
(catch_clause parameter: (_) @pattern)
(for_in_statement left: (_) @pattern "of" right: (_) @iterated)
(for_in_statement left: (_) @pattern "in")
(assignment_expression left: (identifier) @assigned right: (_) @valued)
(assignment_expression left: (_ object: (this) property: (_) @field) right: (_) @valued)
(if_statement
  condition: (_ (binary_expression left: (identifier) @local @narrowed "instanceof" right: (_) @typed))
  consequence: (_) @within)
(if_statement
  condition: (_ (unary_expression "!" (_ (binary_expression left: (identifier) @local @narrowed "instanceof" right: (_) @typed))))
  consequence: [(return_statement) (throw_statement) (_ [(return_statement) (throw_statement)] .)] @guard)
(call_expression arguments: (arguments [(arrow_function) (function_expression)] @callback) @passed) @callee
(new_expression arguments: (arguments [(arrow_function) (function_expression)] @callback) @passed) @callee

(import_statement source: (string) @from)
(import_statement
  (import_clause [
    (identifier) @alias
    (namespace_import (identifier) @whole)
    (named_imports) @list
  ])
  source: (string) @from)
(export_statement "*" @everything source: (string) @from) @reexport
(export_statement (namespace_export (identifier) @whole) source: (string) @from) @reexport
(export_statement (export_clause) @list source: (string) @from) @reexport
(import_specifier name: (_) @listed alias: (_)? @listedAs)
(export_specifier name: (_) @listed alias: (_)? @listedAs)
(call_expression
  function: [(import) @deferred (identifier)] @_load arguments: (_ . [(string) (template_string)] @from)
  (#any-of? @_load "require" "import"))
(call_expression
  function: (_ object: (meta_property) property: (_) @_glob)
  arguments: (_ . [(string) @from (array (string) @from)])
  (#match? @_glob "^glob"))
(variable_declarator
  name: [
    (identifier) @whole
    (object_pattern [
      (shorthand_property_identifier_pattern) @imported
      (pair_pattern key: (_) @imported value: (identifier) @alias)
    ])
  ]
  value: [
    (_ function: (identifier) @_load arguments: (_ . (string) @from))
    (await_expression (_ function: (import) @_load arguments: (_ . (string) @from)))
  ]
  (#any-of? @_load "require" "import"))
(new_expression
  arguments: (_ . (string) @from . (member_expression) @_base)
  (#eq? @_base "import.meta.url")) @deferred
(comment) @comment

(export_statement "default"? @main declaration: (_ name: (_) @exported))
(export_statement declaration: (_ (variable_declarator name: (identifier) @exported)))
(export_statement value: (identifier) @exported) @main
(export_statement "default" @field @ofModule @main value: (_) @valued)
(export_statement (export_clause (export_specifier name: (_) @exported alias: (_)? @exportedAs)) !source)

(call_expression function: (identifier) @call)
(new_expression constructor: [(identifier) (member_expression)] @call)
(member_expression) @member
(arguments (identifier) @use)
(array (identifier) @use)
(pair value: (identifier) @use)
(shorthand_property_identifier) @use
(return_statement (identifier) @use)
(variable_declarator value: (identifier) @use)
(_ right: (identifier) @use)
(ternary_expression (identifier) @use)
