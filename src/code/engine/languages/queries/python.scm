(function_definition name: (identifier) @name return_type: (_)? @typed) @function
(class_definition name: (identifier) @name) @class
(decorated_definition definition: (_) @definition) @decorated
(module (expression_statement (assignment left: (identifier) @name type: (_)? @typed right: (_)? @valued) @variable))
(lambda) @scope
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope @hoists

(block) @block
(list_comprehension body: (_) @outcome) @choice @many
(generator_expression body: (_) @outcome) @choice @many

(parameters (identifier) @local @parameter)
(lambda_parameters (identifier) @local @parameter)
(default_parameter name: (identifier) @local value: (_) @valued) @parameter
(typed_parameter (identifier) @local type: (_) @typed) @parameter
(typed_default_parameter name: (identifier) @local type: (_) @typed) @parameter
(list_splat_pattern (identifier) @local)
(typed_parameter (list_splat_pattern (identifier) @local) @many type: (_) @typed)
(dictionary_splat_pattern (identifier) @local)
(assignment left: (identifier) @local type: (_)? @typed right: (_)? @valued)
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @pattern right: (_) @valued)
(named_expression name: (identifier) @local value: (_) @valued)
(case_pattern (dotted_name . (identifier) @local .))
(for_statement left: (_) @pattern right: (_) @iterated)
(for_in_clause left: (_) @pattern right: (_) @iterated)
(as_pattern . (_) @entered alias: (_) @pattern)
(return_statement (_) @returned)
(yield . (_) @returned) @many
(lambda body: (_) @returned)
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @field) type: (_)? @typed right: (_)? @valued
  (#eq? @_self "self"))
(class_definition body: (block (expression_statement
  (assignment left: (identifier) @field type: (_)? @typed right: (_)? @valued))))
(_
  condition: [
    (call function: (_) @_test arguments: (_ . (identifier) @local @narrowed . (_) @typed))
    (boolean_operator
      (call function: (_) @_test arguments: (_ . (identifier) @local @narrowed . (_) @typed))) @_both
  ]
  consequence: (_) @within
  (#eq? @_test "isinstance")
  (#not-match? @_both "\\bor\\b"))
(if_statement
  condition: (not_operator (call function: (_) @_test arguments: (_ . (identifier) @local @narrowed . (_) @typed)))
  consequence: (_ [(return_statement) (raise_statement) (continue_statement)] .) @guard
  (#eq? @_test "isinstance"))
(assert_statement
  (call function: (_) @_test arguments: (_ . (identifier) @local @narrowed . (_) @typed))
  (#eq? @_test "isinstance"))

; A test or a fixture is handed the fixtures that its parameters name.
(decorated_definition
  (decorator) @_mark definition: (function_definition name: (_) @provider)
  (#match? @_mark "fixture\\b"))

(if_statement condition: (_) @_flag consequence: (_) @deferred (#match? @_flag "TYPE_CHECKING$"))
(import_statement name: (dotted_name) @from @unaliased)
(import_statement name: (aliased_import name: (_) @from alias: (_) @whole))
(import_from_statement module_name: (_) @from name: (dotted_name) @imported)
(import_from_statement module_name: (_) @from name: (aliased_import name: (_) @imported alias: (_) @alias))
(import_from_statement module_name: (_) @from (wildcard_import) @everything)

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @inherit))
(call function: (identifier) @call (#not-eq? @call "super"))
(decorator [(identifier) (attribute)] @call)
(attribute) @member
(type (identifier) @use)
(argument_list (identifier) @use)
(keyword_argument value: (identifier) @use)
(pair value: (identifier) @use)
(list (identifier) @use)
(tuple (identifier) @use)
(return_statement (identifier) @use)
(assignment right: (identifier) @use)
(default_parameter value: (identifier) @use)
(typed_default_parameter value: (identifier) @use)
(conditional_expression (identifier) @use)
(raise_statement (identifier) @use)
(except_clause [(identifier) @use (as_pattern . (identifier) @use)])
