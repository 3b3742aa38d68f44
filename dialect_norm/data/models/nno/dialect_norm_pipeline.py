"""Lets `transformers.pipeline` open this folder. It needs the dialect-norm package."""

from dialect_norm.hub.wrapper import DialectNormConfig, DialectNormModel, DialectNormPipeline

__all__ = ["DialectNormConfig", "DialectNormModel", "DialectNormPipeline"]
