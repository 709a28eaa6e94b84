(function_definition name: (_) @name) @function

(command name: (command_name) @_source . argument: (_) @from (#any-of? @_source "source" "."))

(command name: (command_name (word) @call @verbatim))
