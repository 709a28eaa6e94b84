; A function's head and body are siblings, as are the links of a chain: see dialects/dart.ts.

(class_definition name: (_) @name) @class
(mixin_declaration (identifier) @name) @class
(extension_type_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @enum
(extension_declaration class: (type_identifier) @owner) @extension
(type_alias . (type_identifier) @name . [(function_type) (type_parameters) "="]) @type
(type_alias (type_identifier) @name . (formal_parameter_list)) @type
(function_signature name: (_) @name) @function @head
(getter_signature name: (_) @name) @function @head
(setter_signature name: (_) @name) @function @head
(constructor_signature (identifier) @name . (formal_parameter_list)) @method
(constant_constructor_signature (identifier) @name . (formal_parameter_list)) @method
(factory_constructor_signature (identifier) @name . (formal_parameter_list)) @method
(redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list)) @method
(program (static_final_declaration_list (static_final_declaration . (identifier) @name) @variable))
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @variable))
[(function_body) (initializers)] @body
(function_expression) @scope

(formal_parameter (type_identifier)? @typed (identifier) @local)
(initialized_variable_definition (type_identifier) @typed name: (_) @local)
(initialized_variable_definition name: (_) @local) @initialised
(for_loop_parts name: (_) @local)
(catch_parameters (identifier) @local)
(declaration (type_identifier) @typed (_ (_ . (identifier) @field)))
(declaration (_ [(initialized_identifier . (identifier) @field) (static_final_declaration . (identifier) @field)] @initialised))

(import_specification (configurable_uri (uri) @from) . (identifier) @whole)
(import_specification (configurable_uri (uri) @from) . (combinator "show" (identifier) @imported))
(import_specification (configurable_uri (uri) @from) . [";" (combinator "hide")]) @everything
(library_export (configurable_uri (uri) @from) . (combinator "show" (identifier) @imported)) @reexport
(library_export (configurable_uri (uri) @from) . [";" (combinator "hide")] @everything) @reexport
(configuration_uri (uri) @from)
(part_directive (uri) @from @everything) @reexport
(part_of_directive (part_of_builtin) @from)
(part_of_directive (uri) @from) @deferred

(superclass (type_identifier) @inherit)
(mixins (type_identifier) @inherit)
(interfaces (type_identifier) @inherit)
(mixin_declaration (type_identifier) @inherit)
(new_expression (type_identifier) @call)
(const_object_expression (type_identifier) @call)
(type_identifier) @use
(identifier) @word
[(selector) (unconditional_assignable_selector) (conditional_assignable_selector)] @link
(argument_part) @arguments
[(label) (dotted_identifier_list) (combinator) (constructor_param)] @inert
