"""The commands of dialectometry."""

from collections.abc import Callable

from dialect_norm.cli.dialectometry import (
    clusters,
    embeddings,
    label_effects,
    leave_out,
    locate,
    report,
    topics,
    variants,
)

COMMANDS: tuple[Callable[..., None], ...] = (
    variants.variants,
    topics.topics,
    embeddings.embeddings,
    label_effects.label_effects,
    leave_out.leave_out,
    clusters.clusters,
    locate.locate,
    report.report,
)
