"""How each language declares a name, as patterns for one line.

`NAME` marks the declared name and `VALUE` what a constant is set to. Local variables, fields and parameters are left
out on purpose: notes that name them are seldom about this repository's interface.
"""

_MODIFIERS = (
    r"[ \t]*+(?:(?:@\w++|pub\([\w ]++\)|export|default|declare|pub|public|private|protected|internal|fileprivate|open"
    r"|static|final|abstract|sealed|partial|readonly|override|virtual|async|suspend|inline|unsafe|extern|data|value"
    r"|mutating|nonisolated|operator|local|case)[ \t]++)*"
)
_KEYWORD = (
    rf"{_MODIFIERS}(?:enum class|const fn|const enum|class func|record struct|def|defp|defmodule|class|function\*?|func"
    r"|fn|fun|struct|enum|trait|interface|type|typealias|protocol|actor|record|object|module|union|macro_rules!)"
    r"[ \t]++(?:<[^>\n]{1,80}+> )?(?:[\w<>]++\.)?NAME(?=[ \t]*+(?:[^\w \t,]|$)|[ \t]++(?:extends|implements|struct"
    r"|interface|func|map|string|u?int|do|where))"
)
_SET = r"(?:[ \t]*+:[^=\n]{1,120}+)?[ \t]*+=(?![=>])VALUE"
_TYPE = r"[\w.:]++(?:<[^()\n]{1,160}>)?[\[\]?*&]*+"
_NO_STATEMENT = r"(?!(?:return|new|else|await|throw|case|yield|if|for|while|switch|catch|using|function|delete)\b)"
_TYPED_FUNCTION = (
    rf"{_MODIFIERS}{_NO_STATEMENT}(?:(?:const|unsigned|struct|<[^>\n]{{1,80}}+>) )*+{_TYPE}[ \t]++[*&]*+(?:\w++::)?NAME"
    r"(?:<[\w, ]{1,40}+>)?\((?:[^;\n]*+$|[^\n]*=>|(?:\w[\w<>\[\], *&]*? [*&]*+\w++|void)?\);)"
)
_TYPED_CONSTANT = rf"[ \t]*+(?:\w++ ){{0,3}}(?:static final|static readonly|const|constexpr) (?:{_TYPE} )?NAME{_SET}"
_CAPITALS = rf"[ \t]{{0,4}}+(?=_?[A-Z][A-Z0-9_]++\b)NAME{_SET}"

_PYTHON = (_KEYWORD, rf"NAME{_SET}", _CAPITALS)
_SCRIPT = (
    _KEYWORD,
    rf"(?:export )?(?:declare )?(?:const|let|var) NAME{_SET}",
    rf"[ \t]++(?:const|(?:\w++ )?static(?: readonly)?) (?=[A-Z][A-Z0-9_]++\b)NAME{_SET}",
    r"[ \t]++const NAME(?=(?::[^=\n]{1,120}+)? = (?:async )?(?:function\b|useCallback\(|\w++ =>|\([^\n]*=>|\(\{?$))",
    rf"(?=[ \t]){_MODIFIERS}(?:[gs]et )?{_NO_STATEMENT}#?NAME(?:<[^(\n]{{1,80}}>)?\([^()\"'`\n]*+\)(?::[^\n;=]+)? \{{",
    r"[ \t]++(?:(?:public|private|protected|static|async) )++NAME\(",
)
_GO = (
    _KEYWORD,
    r"func \([^)\n]++\) NAME",
    r"(?:const|var) NAME(?: [\w.*\[\]]++)?(?: =VALUE)?",
    r"\tNAME(?=(?: ++[\w.]++)? ++= (?:[\d\"`]|iota|errors\.New))(?: ++[\w.]++)? ++=VALUE",
)
_RUST = (_KEYWORD, rf"{_MODIFIERS}(?:const|static)(?: mut)? NAME{_SET}")
_JAVA = (_KEYWORD, _TYPED_CONSTANT, _TYPED_FUNCTION)
_C = (*_JAVA, r"[ \t]*+#[ \t]*+define[ \t]++NAME(?:[ \t]VALUE)?", r"(?:typedef [^;(\n]*[ *]|\} )NAME;")
_KOTLIN = (_KEYWORD, rf"{_MODIFIERS}const val NAME{_SET}", rf"(?:\w++ )?va[lr] NAME{_SET}", rf"[ \t]*+val{_CAPITALS}")
_SWIFT = (_KEYWORD, rf"(?:[ \t]*+(?:\w++ )?static |\w++ )?(?:let|var) NAME{_SET}")
_PHP = (_KEYWORD, rf"{_MODIFIERS}const (?:\w++ )?NAME{_SET}", r"[ \t]*+define\(['\"]NAME['\"],VALUE")
_RUBY = (_KEYWORD, rf"[ \t]*+(?=[A-Z])NAME{_SET}", r"[ \t]*+(?:def (?:self\.)?|scope :)NAME")
_SHELL = (r"(?:function )?NAME ?\(\)", r"(?:export|readonly) NAME=VALUE")

LANGUAGES = {
    "py pyi": _PYTHON,
    "js jsx mjs cjs ts tsx mts cts vue svelte astro": _SCRIPT,
    "go": _GO,
    "rs": _RUST,
    "java cs dart groovy": _JAVA,
    "c h cc cpp cxx hpp m mm": _C,
    "kt kts scala": _KOTLIN,
    "swift": _SWIFT,
    "php": _PHP,
    "rb rake": _RUBY,
    "sh bash zsh": _SHELL,
    "ex exs lua": (_KEYWORD,),
    "env": (r"(?:export )?(?=[A-Z][A-Z0-9_]++=)NAME",),
}
"""By file suffix."""

ENVIRONMENT_VARIABLE = (
    r"(?:env|Env|ENV)(?:iron(?:ment)?|ironmentVariable|::var(?:_os)?)?(?:\.get|\.fetch)?"
    r"(?:\.|!?[(\[][ \t]*+[\"'])([A-Z][A-Z0-9_]{2,}+)(?![a-z])"
)
"""A read of one, in any of the languages. Its readers are all the declaration that it has."""
