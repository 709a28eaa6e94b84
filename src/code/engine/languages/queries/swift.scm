(class_declaration declaration_kind: "extension" name: (_) @owner) @extension
(class_declaration name: (type_identifier) @name body: (enum_class_body)) @enum
(class_declaration name: (type_identifier) @name) @class
(protocol_declaration name: (_) @name) @interface
(function_declaration name: (simple_identifier) @name "->" . (_) @typed) @function
(function_declaration name: (simple_identifier) @name) @function
(protocol_function_declaration name: (simple_identifier) @name) @method
(init_declaration "init" @name) @method
(typealias_declaration name: (type_identifier) @name) @type
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @variable)
(function_declaration (modifiers (visibility_modifier ["private" "fileprivate"]))) @hidden
(lambda_literal) @scope

(parameter (simple_identifier) @local . ":" . (_) @typed)
(lambda_parameter (simple_identifier) @local)
(property_declaration name: (pattern (simple_identifier) @local @field) (type_annotation) @typed)
(property_declaration name: (pattern (simple_identifier) @local @field) value: (_) @typed)

(import_declaration (identifier) @from)

(inheritance_specifier inherits_from: (_) @inherit)
(call_expression . (navigation_expression target: (_) @receiver suffix: (_ suffix: (simple_identifier) @call)))
(call_expression . (simple_identifier) @call)
(user_type) @use
(navigation_expression target: (simple_identifier) @use)
