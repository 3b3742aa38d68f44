"""Lets `transformers.pipeline` open this folder. It needs the dialect-norm package."""

# Outside a `try`, transformers would advise installing the package from PyPI, where the name is not this project's.
try:
    from dialect_norm.hub.wrapper import DialectNormConfig, DialectNormModel, DialectNormPipeline
except ModuleNotFoundError as error:
    if not (error.name or "").startswith("dialect_norm"):
        raise
    raise ImportError(
        "This model needs the dialect-norm package, which is not on PyPI. Its README.md says how to install it."
    ) from None

__all__ = ["DialectNormConfig", "DialectNormModel", "DialectNormPipeline"]
