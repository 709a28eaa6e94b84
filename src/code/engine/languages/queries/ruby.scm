(class name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(assignment left: (constant) @name) @variable
[(block) (do_block)] @scope

(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters (identifier) @local)
(assignment left: (identifier) @local right: (_) @typed)
(assignment left: (instance_variable) @field right: (_) @typed)

(call !receiver method: (identifier) @_require arguments: (argument_list . (string) @from)
  (#eq? @_require "require"))
(call !receiver method: (identifier) @relative arguments: (argument_list . (string) @from)
  (#eq? @relative "require_relative"))

(superclass [(constant) (scope_resolution)] @inherit)
(call
  !receiver method: (identifier) @_mixin
  arguments: (argument_list [(constant) (scope_resolution)] @inherit)
  (#any-of? @_mixin "include" "extend" "prepend"))
(call receiver: [(constant) (scope_resolution)] @call method: (identifier) @_new (#eq? @_new "new"))
(call receiver: (_) @receiver method: (identifier) @call)
(call !receiver method: (identifier) @call @unshadowed)
; A bare word is a call unless a variable has its name.
(body_statement (identifier) @call)
(then (identifier) @call)
(argument_list (identifier) @call)
(assignment right: (identifier) @call)
(call receiver: (identifier) @call)
(scope_resolution) @use
(constant) @use
