(function_item name: (_) @name return_type: (_)? @typed) @function
(function_signature_item name: (_) @name return_type: (_)? @typed) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @class
(union_item name: (_) @name) @class
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @interface
(type_item name: (_) @name type: (_) @typed) @type
(const_item name: (_) @name type: (_) @typed) @variable
(static_item name: (_) @name type: (_) @typed) @variable
(mod_item name: (_) @name body: (_)) @module
(impl_item type: (_) @owner) @extension
(closure_expression) @scope

; Macros such as `cfg_unix! { ... }` wrap ordinary items.
(source_file (macro_invocation (token_tree "{") @items))
(declaration_list (macro_invocation (token_tree "{") @items))
(macro_invocation (token_tree . ["(" "["]) @tokens)

(parameter pattern: (identifier) @local type: (_) @typed)
(closure_parameters (identifier) @local)
(let_declaration pattern: (identifier) @local [
  type: (_) @typed
  value: (struct_expression name: (_) @typed)
  value: (_) @typed
])
(tuple_pattern (identifier) @local)
(tuple_struct_pattern "(" (identifier) @local)
(reference_pattern (identifier) @local)
(slice_pattern (identifier) @local)
(mut_pattern (identifier) @local)
(field_pattern [(shorthand_field_identifier) @local pattern: (identifier) @local])
(for_expression pattern: (identifier) @local)
(field_declaration name: (_) @field type: (_) @typed)

(use_declaration argument: (_) @qualified)
(mod_item name: (_) @submodule !body)

(impl_item trait: (_) @inherit)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier)] @inherit))
(call_expression function: (field_expression value: (_) @receiver field: (_) @call))
(call_expression function: [(identifier) (scoped_identifier) (generic_function)] @call)
(macro_invocation macro: (_) @call)
(scoped_type_identifier) @use
(type_identifier) @use
(field_initializer value: [(identifier) (scoped_identifier)] @use)
(arguments [(identifier) (scoped_identifier)] @use)
