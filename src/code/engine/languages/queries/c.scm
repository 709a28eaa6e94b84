; What C and C++ share. Prototypes are left out: a name leads to the body.

(function_definition type: (_) @typed declarator: [
  (function_declarator declarator: (identifier) @name)
  (_ (function_declarator declarator: (identifier) @name))
  (_ (_ (function_declarator declarator: (identifier) @name)))
]) @function
(function_definition (storage_class_specifier "static")) @hidden
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name value: (_)) @variable
(struct_specifier name: (type_identifier) @name body: (_)) @class
(union_specifier name: (type_identifier) @name body: (_)) @class
(enum_specifier name: (type_identifier) @name body: (_)) @enum
(type_definition declarator: [
  (type_identifier) @name
  (pointer_declarator declarator: (type_identifier) @name)
  (function_declarator declarator: (_ (pointer_declarator declarator: (type_identifier) @name)))
]) @type

(parameter_declaration type: (_) @typed declarator: [
  (identifier) @local
  (_ (identifier) @local)
  (function_declarator declarator: (_ (pointer_declarator declarator: (identifier) @local)))
])
(declaration type: (_) @typed declarator: [
  (identifier) @local
  (pointer_declarator declarator: (identifier) @local)
  (init_declarator declarator: [(identifier) @local (_ (identifier) @local)])
] (#not-eq? @typed "auto"))
(init_declarator declarator: (function_declarator declarator: (_ (pointer_declarator declarator: (identifier) @local))))
(field_declaration type: (_) @typed declarator: [
  (field_identifier) @field
  (pointer_declarator declarator: (field_identifier) @field)
])

(preproc_include path: [(string_literal) (system_lib_string)] @from)

(call_expression function: (field_expression argument: (_) @receiver field: (_) @call))
(call_expression function: (identifier) @call)
(type_identifier) @use
(argument_list (identifier) @use)
(initializer_list (identifier) @use)
(assignment_expression right: (identifier) @use)
(initializer_pair value: (identifier) @use)
