"""Text from the user's file must stay text. One function per medium."""

import html
import re

# Dots, commas and hyphens inside a word or number mean nothing to Markdown.
_MARKDOWN_SIGN = re.compile(r"[!-$&-+/:-@\[-`{-~]|(?<!\w)[-.]|[-.](?!\w)")
# Streamlit finds addresses, :emoji: and arrows in the parsed text, where backslashes are gone.
_MARKDOWN_PATTERN = re.compile(r"(?<=:)(?=\S)|(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.I)
_EMPTY_SPAN = ":red[]"  # draws nothing, and cuts such a pattern in two


def escape_markdown(text: object) -> str:
    pieces = _MARKDOWN_PATTERN.split(_one_line(text))
    return _EMPTY_SPAN.join(_MARKDOWN_SIGN.sub(r"\\\g<0>", piece) for piece in pieces)


def escape_dot(text: object) -> str:
    """For HTML-like labels, in which Graphviz still expands backslash codes such as \\N."""
    return html.escape(_one_line(text)).replace("\\", "\\\\")


def escape_plotly(text: object) -> str:
    """Plotly shows `&quot;` as it is, and fills in `%{...}` in hover templates."""
    return html.escape(_one_line(text), quote=False).replace("%{", "%&#123;")


def escape_latex(text: object) -> str:
    """For the inside of \\text{}. Character codes mean nothing to Markdown either."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: rf"{{\char{ord(sign[0])}}}", _one_line(text))


def _one_line(text: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(text))
