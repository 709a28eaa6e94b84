; Imports and packages are first put in one form: see dialects/scala.ts.

(package_clause name: (_) @namespace)

(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class @object
(function_definition name: (_) @name return_type: (_)? @typed) @function
(function_declaration name: (_) @name return_type: (_)? @typed) @function
(type_definition name: (_) @name) @type
(given_definition name: (_) @name) @variable
(compilation_unit (val_definition pattern: (identifier) @name) @variable)
(package_clause body: (_ (val_definition pattern: (identifier) @name type: (_)? @typed) @variable))
(object_definition body: (_ (val_definition pattern: (identifier) @name type: (_)? @typed) @variable))
(extension_definition parameters: (parameters . (parameter type: (type_identifier) @owner))) @extension
[(lambda_expression) (case_clause) (for_expression)] @scope

(parameter name: (_) @local type: (_) @typed)
(binding name: (_) @local type: (_)? @typed)
(lambda_expression parameters: (identifier) @local)
(enumerator . (identifier) @local)
(case_class_pattern pattern: (identifier) @local)
(typed_pattern pattern: (identifier) @local type: (_) @typed)
(tuple_pattern (identifier) @local)
(class_parameter name: (_) @field type: (_) @typed)
(val_definition pattern: (identifier) @local @field type: (_) @typed)
(val_definition pattern: (identifier) @local @field !type value: (_) @valued)
(var_definition pattern: (identifier) @local @field type: (_) @typed)
(var_definition pattern: (identifier) @local @field !type value: (_) @valued)

(import_declaration) @qualified

(extends_clause type: [(type_identifier) (stable_type_identifier)] @inherit)
(extends_clause type: (generic_type type: (_) @inherit))
; A method without parameters is called without brackets, and one with one may stand between both.
(field_expression value: (_) @receiver field: (identifier) @call)
(infix_expression left: (_) @receiver operator: (identifier) @call)
(call_expression function: (identifier) @call)
(generic_function function: (identifier) @call)
(instance_expression [(type_identifier) (stable_type_identifier)] @call)
(instance_expression (generic_type type: (_) @call))
(stable_type_identifier) @use
(type_identifier) @use
(_ [value: (identifier) body: (identifier) left: (identifier) right: (identifier)] @use)
(arguments (identifier) @use)
(block (identifier) @use)
(indented_block (identifier) @use)
(interpolation (identifier) @use)
