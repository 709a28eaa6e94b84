(function_definition name: (identifier) @name return_type: (_)? @typed) @function
(class_definition name: (identifier) @name) @class
(decorated_definition definition: (_) @definition) @decorated
(module (expression_statement (assignment left: (identifier) @name right: (_) @typed) @variable))
(lambda) @scope
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope @hoists

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter (identifier) @local type: (_) @typed)
(typed_default_parameter name: (identifier) @local type: (_) @typed)
(assignment left: (identifier) @local [type: (_) @typed right: (_) @typed])
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(named_expression name: (identifier) @local)
(case_pattern (dotted_name . (identifier) @local .))
(as_pattern_target (tuple (identifier) @local))
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(as_pattern . (_) @typed alias: (as_pattern_target (identifier) @local))
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @field)
  [type: (_) @typed right: (_) @typed]
  (#eq? @_self "self"))
(class_definition body: (block (expression_statement (assignment left: (identifier) @field type: (_) @typed))))

(if_statement condition: (_) @_flag consequence: (_) @deferred (#match? @_flag "TYPE_CHECKING$"))
(import_statement name: (dotted_name) @from @unaliased)
(import_statement name: (aliased_import name: (_) @from alias: (_) @whole))
(import_from_statement module_name: (_) @from name: (dotted_name) @imported)
(import_from_statement module_name: (_) @from name: (aliased_import name: (_) @imported alias: (_) @alias))
(import_from_statement module_name: (_) @from (wildcard_import) @everything)

(class_definition superclasses: (argument_list [
  (identifier) @inherit
  (attribute) @inherit
  (subscript value: (_) @inherit)
]))
(call function: (attribute object: (_) @receiver attribute: (_) @call))
(call function: (identifier) @call (#not-eq? @call "super"))
(decorator [(identifier) (attribute)] @call)
(type [(identifier) (attribute)] @use)
(argument_list [(identifier) (attribute)] @use)
(keyword_argument value: [(identifier) (attribute)] @use)
(pair value: [(identifier) (attribute)] @use)
(list [(identifier) (attribute)] @use)
(tuple (identifier) @use)
(return_statement (identifier) @use)
(assignment right: (identifier) @use)
(default_parameter value: (identifier) @use)
(raise_statement (identifier) @use)
(except_clause [(identifier) @use (as_pattern . (identifier) @use)])
