(function_declaration name: (identifier) @name return_type: (_)? @typed) @function
(ambient_declaration (function_signature name: (identifier) @name) @function)
(class_body (_ name: (_) @name return_type: (_)? @typed body: (_)) @method)
(object (_ name: (_) @name return_type: (_)? @typed body: (_)) @method)
(abstract_method_signature name: (_) @name return_type: (_)? @typed) @method
(interface_body (_ name: (_) @name parameters: (_) return_type: (_)? @typed) @method)
(class_body (_ name: (_) @name value: [(arrow_function) (function_expression)]) @method)
(export_statement decorator: (_) declaration: (_) @definition) @decorated
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @module
(variable_declarator name: (identifier) @name type: (_) @typed) @variable
(variable_declarator name: (identifier) @name !type value: (_)? @typed) @variable

(required_parameter pattern: (identifier) @local type: (_)? @typed)
(optional_parameter pattern: (identifier) @local type: (_)? @typed)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @typed)
(class_body (_ name: (_) @field [type: (_) @typed value: (new_expression) @typed]))
(property_signature name: (_) @field type: (_) @typed)

(import_statement "type") @deferred
((import_statement (import_clause . (named_imports) @_names)) @deferred
  (#not-match? @_names "[{,]\\s*(?!type\\s)[\\w$]"))
(export_statement "type") @deferred
(import_require_clause (identifier) @whole source: (string) @from)

(extends_clause value: (_) @inherit)
(implements_clause (_) @inherit)
(extends_type_clause type: (_) @inherit)
; The grammar reads `await f<T>()` as a call of `await f`.
(_ function: (await_expression [(identifier) @call (_ object: (_) @receiver property: (_) @call)]))
(type_query (identifier) @use)
(nested_type_identifier) @use
(type_identifier) @use
