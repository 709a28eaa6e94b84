(function_item name: (_) @name return_type: (_)? @typed) @function
(function_signature_item name: (_) @name return_type: (_)? @typed) @function
(macro_definition name: (_) @name) @function @macro
(struct_item name: (_) @name body: (ordered_field_declaration_list) @typed) @class
(struct_item name: (_) @name) @class
(union_item name: (_) @name) @class
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @interface
(type_item name: (_) @name type: (_) @typed) @type
(associated_type name: (_) @name bounds: (_)? @typed) @type
(const_item name: (_) @name type: (_) @typed) @variable
(static_item name: (_) @name type: (_) @typed) @variable
(mod_item name: (_) @name body: (_)) @module
(impl_item trait: (_)? @implemented type: (_) @owner) @extension
(closure_expression return_type: (_)? @typed) @scope
[(block) (match_arm)] @block

; Macros such as `cfg_unix! { ... }` wrap ordinary items.
(source_file (macro_invocation (token_tree "{") @items))
(declaration_list (macro_invocation (token_tree "{") @items))
(source_file (macro_invocation (token_tree [(token_tree "[") "else" ":"] . (token_tree "{") @items)))
(declaration_list (macro_invocation (token_tree [(token_tree "[") "else" ":"] . (token_tree "{") @items)))
(macro_invocation (token_tree) @tokens)
(macro_rule right: (_) @tokens)

(type_parameter name: (_) @generic bounds: (_)? @typed)
(where_predicate left: (type_identifier) @generic bounds: (_) @typed) @where
(parameter pattern: (_) @pattern type: (_) @typed) @parameter
(closure_parameters (_pattern) @pattern @parameter)
(closure_expression body: (_) @returned)
(call_expression arguments: (arguments (closure_expression) @callback) @passed) @callee
(let_declaration pattern: (_) @pattern type: (_)? @typed value: (_)? @valued)
(for_expression pattern: (_) @pattern value: (_) @iterated body: (_) @within)
(if_expression
  condition: [(let_condition pattern: (_) @pattern value: (_) @valued)
    (let_chain (let_condition pattern: (_) @pattern value: (_) @valued))]
  consequence: (_) @within)
(while_expression condition: (let_condition pattern: (_) @pattern value: (_) @valued) body: (_) @within)
(match_expression
  value: (_) @valued
  body: (match_block (match_arm pattern: (_) @pattern value: (_) @outcome))) @choice
(if_expression consequence: (_) @outcome) @choice
(unsafe_block (_) @outcome) @choice
(block (_expression) @outcome .) @choice
(struct_item body: (_ (field_declaration name: (_) @field type: (_) @typed)))
(enum_variant name: (_) @field @constant)
(enum_variant name: (_) @variant body: (_) @field @typed)

(source_file (_ . name: (_)) @hidden)
(impl_item !trait body: (_ (function_item . name: (_)) @hidden))
(extern_crate_declaration name: (_) @from alias: (_) @whole)
(use_declaration . argument: (_) @qualified) @hidden
(use_declaration (visibility_modifier) argument: (_) @qualified)
(mod_item name: (_) @submodule !body)
((attribute_item (attribute (identifier) @_path value: (_) @from @relative))
  . (attribute_item)* . (mod_item name: (_) @whole !body)
  (#eq? @_path "path"))

(impl_item trait: (_) @inherit)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @inherit))
(call_expression function: (field_expression value: (_) @receiver field: (_) @call))
(call_expression
  function: (scoped_identifier name: (_) @_name) @call arguments: (_) @arguments
  (#any-of? @_name "from" "try_from"))
(call_expression function: [(identifier) (scoped_identifier) (generic_function)] @call)
(macro_invocation macro: (_) @call)
[(scoped_type_identifier) (type_identifier) (generic_function)] @use
(field_initializer value: [(identifier) (scoped_identifier)] @use)
(arguments [(identifier) (scoped_identifier)] @use)
(let_declaration value: [(identifier) (scoped_identifier)] @use)
(match_arm value: [(identifier) (scoped_identifier)] @use)
(array_expression [(identifier) (scoped_identifier)] @use)
(tuple_expression [(identifier) (scoped_identifier)] @use)
(reference_expression value: [(identifier) (scoped_identifier)] @use)
