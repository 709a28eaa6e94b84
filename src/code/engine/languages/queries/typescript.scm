(function_declaration name: (identifier) @name return_type: (_)? @typed) @function
(function_signature name: (identifier) @name return_type: (_)? @typed) @function
(class_body (_ name: (_) @name parameters: (_) return_type: (_)? @typed) @method)
(object (_ name: (_) @name return_type: (_)? @typed body: (_)) @method)
(interface_body (_ name: (_) @name parameters: (_) return_type: (_)? @typed) @method)
(class_body (_ name: (_) @name value: [(arrow_function) (function_expression)] @value) @method)
(export_statement decorator: (_) declaration: (_) @definition) @decorated
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name value: (_) @typed) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @module
(variable_declarator name: (identifier) @name type: (_) @typed) @variable
(variable_declarator name: (identifier) @name !type value: (_)? @valued) @variable
(arrow_function return_type: (_)? @typed) @scope
(function_expression return_type: (_)? @typed) @scope
[(function_type) (constructor_type) (call_signature) (construct_signature) (function_signature) (method_signature)] @scope

(type_parameter name: (_) @generic constraint: (_)? @typed)
(type_parameter name: (_) @generic !constraint value: (_ (_) @typed))
(required_parameter pattern: (_) @pattern type: (_)? @typed) @parameter
(optional_parameter pattern: (_) @pattern type: (_)? @typed) @parameter
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @typed)
(public_field_definition name: (_) @field type: (_)? @typed value: (_)? @valued)
(interface_body [
  (property_signature name: (_) @field type: (_) @typed)
  (call_signature) @field @signature @typed
])
(_ type: (type_annotation) @expected value: [(arrow_function) (function_expression)] @callback)

(import_statement "type") @deferred
((import_statement (import_clause . (named_imports) @_names)) @deferred
  (#not-match? @_names "[{,]\\s*(?!type\\s)[\\w$]"))
(export_statement "type") @deferred
(export_statement (ambient_declaration (_ name: (_) @exported)))
(export_statement "=" (identifier) @exported) @main
(import_require_clause (identifier) @whole source: (string) @from)

(extends_clause value: (_) @inherit type_arguments: (_)? @generics)
(implements_clause (_) @inherit)
(extends_type_clause type: (_) @inherit)
; The grammar reads `await f<T>()` as a call of `await f`.
(_ function: (await_expression [(identifier) @call (_ object: (_) @receiver property: (_) @call)]))
(type_query (identifier) @use)
(as_expression . (identifier) @use)
(public_field_definition value: (identifier) @use)
[(nested_type_identifier) (type_identifier)] @use
