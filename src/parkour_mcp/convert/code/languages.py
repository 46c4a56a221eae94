"""The table of languages. Adding one is an entry here, and its grammar in the dependencies."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import LiteralString, NamedTuple


class Language(NamedTuple):
    name: LiteralString
    extensions: str
    """Separated by spaces. One without a dot is a whole file name."""
    grammar: str = ""
    """`module:function` of a tree-sitter grammar."""
    query: str = ""
    """Each pattern captures a definition under the name of its kind, and that definition's
    `@name` or C `@declarator`. It may capture an `@owner` that qualifies the name, what it
    `@implements`, and a `@docstring`. Of two patterns for one node, the first wins."""
    has_preprocessor: bool = False
    comment_run: bytes = rb"^[ \t]*+//.*+(?:\n[ \t]*+//.*+)*+"


_PYTHON = """
(class_definition name: (_) @name body: (block . (expression_statement (string) @docstring))) @class
(class_definition name: (_) @name) @class
(function_definition name: (_) @name
  body: (block . (expression_statement (string) @docstring))) @function
(function_definition name: (_) @name) @function
(type_alias_statement left: (_) @name) @type
"""
_HASHES = rb"^[ \t]*+#.*+(?:\n\s*+#.*+)*+"
_CALLABLE = "[(arrow_function) (function_expression) (generator_function)]"
_ECMASCRIPT = f"""
(class_declaration name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @method
(pair key: (_) @name value: {_CALLABLE}) @method
(variable_declarator name: (identifier) @name value: {_CALLABLE}) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(variable_declarator name: (identifier) @name
  value: [(object) (array) (call_expression) (new_expression)]) @constant
(assignment_expression left: [(identifier) (member_expression)] @name right: {_CALLABLE}) @function
(assignment_expression left: [(identifier) (member_expression)] @name right: (class)) @class
(export_statement "default" @name value: {_CALLABLE}) @function
(export_statement "default" @name value: (class)) @class
"""
_JAVASCRIPT = f"{_ECMASCRIPT}(field_definition property: (_) @name value: {_CALLABLE}) @method"
_TYPESCRIPT = f"""{_ECMASCRIPT}
(public_field_definition name: (_) @name value: {_CALLABLE}) @method
(abstract_class_declaration name: (_) @name) @class
(abstract_method_signature name: (_) @name) @method
(method_signature name: (_) @name) @method
(function_signature name: (_) @name) @function
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @namespace
(module name: (_) @name) @module
"""
_GO = """
(function_declaration name: (_) @name) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(method_elem name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
"""
_RUST = """
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(union_item name: (_) @name) @union
(trait_item name: (_) @name) @trait
(impl_item trait: (_) @implements type: (_) @name) @impl
(impl_item type: (_) @name) @impl
(mod_item name: (_) @name body: (_)) @module
(type_item name: (_) @name) @type
(macro_definition name: (_) @name) @macro
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
"""
_C = """
(function_definition declarator: (_) @declarator) @function
(declaration declarator: (_) @declarator) @prototype
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_function_def name: (_) @name) @macro
"""
_CPP = f"""{_C}
(field_declaration declarator: (_) @declarator) @prototype
(class_specifier name: (_) @name body: (_)) @class
(namespace_definition name: (_) @name) @namespace
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @concept
"""
_JAVA = """
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(record_declaration name: (_) @name) @record
(annotation_type_declaration name: (_) @name) @annotation
(annotation_type_element_declaration name: (_) @name) @method
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor
"""
_KOTLIN = """
(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @object
(companion_object name: (_) @name) @object
(companion_object "companion" @name) @object
(function_declaration (user_type) @owner . name: (_) @name) @function
(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name) @constructor
(type_alias type: (_) @name) @type
"""
_SCALA = """
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @object
(package_object name: (_) @name) @object
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(given_definition name: (_) @name) @given
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
"""

LANGUAGES = (
    Language(
        "python", ".py .pyi .pyw", "tree_sitter_python:language", _PYTHON, comment_run=_HASHES
    ),
    Language("javascript", ".js .jsx .mjs .cjs", "tree_sitter_javascript:language", _JAVASCRIPT),
    Language(
        "typescript", ".ts .mts .cts", "tree_sitter_typescript:language_typescript", _TYPESCRIPT
    ),
    Language("tsx", ".tsx", "tree_sitter_typescript:language_tsx", _TYPESCRIPT),
    Language("go", ".go", "tree_sitter_go:language", _GO),
    Language("rust", ".rs", "tree_sitter_rust:language", _RUST),
    Language("c", ".c .h", "tree_sitter_c:language", _C, has_preprocessor=True),
    Language(
        "c++",
        ".cpp .cc .cxx .c++ .h .hpp .hh .hxx .h++ .ipp .tcc .inl .ino .cu .cuh",
        "tree_sitter_cpp:language",
        _CPP,
        has_preprocessor=True,
    ),
    Language("java", ".java", "tree_sitter_java:language", _JAVA),
    Language("kotlin", ".kt .kts", "tree_sitter_kotlin:language", _KOTLIN),
    Language("scala", ".scala .sc .sbt", "tree_sitter_scala:language", _SCALA),
    Language("assembly", ".asm .s"),
    Language("c#", ".cs"),
    Language("clojure", ".clj .cljs .cljc"),
    Language("cmake", ".cmake cmakelists.txt"),
    Language("css", ".css .scss .sass .less"),
    Language("cython", ".pyx .pxd"),
    Language("dart", ".dart"),
    Language("dockerfile", ".dockerfile dockerfile containerfile"),
    Language("elixir", ".ex .exs"),
    Language("erlang", ".erl .hrl"),
    Language("f#", ".fs .fsx"),
    Language("fortran", ".f90 .f95 .f03"),
    Language("graphql", ".graphql .gql"),
    Language("groovy", ".groovy .gradle jenkinsfile"),
    Language("haskell", ".hs"),
    Language("julia", ".jl"),
    Language("lisp", ".lisp .el .scm .rkt"),
    Language("lua", ".lua"),
    Language("make", ".mk makefile gnumakefile"),
    Language("nix", ".nix"),
    Language("objective-c or matlab", ".m .mm"),
    Language("ocaml", ".ml .mli"),
    Language("perl", ".pl .pm"),
    Language("php", ".php"),
    Language("powershell", ".ps1 .psm1"),
    Language("protobuf", ".proto"),
    Language("r", ".r"),
    Language("ruby", ".rb .rake gemfile rakefile"),
    Language("shell", ".sh .bash .zsh .fish .bat"),
    Language("solidity", ".sol"),
    Language("sql", ".sql"),
    Language("starlark", ".bzl .bazel"),
    Language("svelte", ".svelte"),
    Language("swift", ".swift"),
    Language("terraform", ".tf .hcl"),
    Language("vue", ".vue"),
    Language("zig", ".zig"),
)


def languages_of(file_name: str) -> list[Language]:
    """What a file of this name may be written in: `.h` is C or C++."""
    path = PurePosixPath(file_name.lower())
    names = {path.name, path.suffix}
    return [language for language in LANGUAGES if names.intersection(language.extensions.split())]


def is_source(file_name: str) -> bool:
    return bool(languages_of(file_name))
