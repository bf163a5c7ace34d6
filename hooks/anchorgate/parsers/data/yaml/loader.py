"""The YAML loader. `yaml_rs` builds every value; the entries that it does not support are rewritten first."""

from anchorgate.parsers.data.result import ParseResult
from anchorgate.parsers.data.yaml.native_loader import UnsupportedYamlError, load_natively


def load_yaml(text: str) -> ParseResult:
    """Parse `text` as one YAML 1.2 document. Raise `DepthLimitError` or `AliasLimitError` if it exceeds a limit."""
    if "&" in text and "*" in text:
        from anchorgate.parsers.data.yaml.alias_limits import check_alias_expansion  # noqa: PLC0415

        check_alias_expansion(text)
    try:
        return ParseResult(load_natively(text))
    except UnsupportedYamlError:
        from anchorgate.parsers.data.yaml.chunked_rewriter import rewrite_and_load  # noqa: PLC0415
    return rewrite_and_load(text)
