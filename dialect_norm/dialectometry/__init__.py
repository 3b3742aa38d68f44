"""Dialectometry from running text. Functions return results, whose `table` and `map` can then be written."""

from dialect_norm.corpora.speech import read_speech
from dialect_norm.dialectometry.counts.sites import Site
from dialect_norm.dialectometry.counts.summary import load_summary, save_summary
from dialect_norm.dialectometry.counts.survey import Survey
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.probing.embeddings import label_embeddings
from dialect_norm.dialectometry.probing.label_effects import label_effects
from dialect_norm.dialectometry.probing.leaving_out import leave_out
from dialect_norm.dialectometry.reporting.report import make_report
from dialect_norm.dialectometry.similarity.clusters import Clusters, cluster
from dialect_norm.dialectometry.similarity.explained import fact_effects, geography
from dialect_norm.dialectometry.similarity.locator import Likeness, Locator
from dialect_norm.dialectometry.similarity.profiles import Profiles, profiles
from dialect_norm.dialectometry.similarity.projection import Projection, project
from dialect_norm.dialectometry.similarity.topics import Topics, fit_topics, sweep_topics
from dialect_norm.dialectometry.similarity.vectors import Vectors
from dialect_norm.dialectometry.variation.atlas import AtlasAgreement, compare_with_atlas
from dialect_norm.dialectometry.variation.discovery import Discovery, discover
from dialect_norm.dialectometry.variation.variants import Variants, letter_variants, word_variants

__all__ = [
    "AtlasAgreement",
    "Clusters",
    "Discovery",
    "Likeness",
    "Locator",
    "Profiles",
    "Projection",
    "Site",
    "Survey",
    "Table",
    "Topics",
    "Variants",
    "Vectors",
    "cluster",
    "compare_with_atlas",
    "discover",
    "fact_effects",
    "fit_topics",
    "geography",
    "label_effects",
    "label_embeddings",
    "leave_out",
    "letter_variants",
    "load_summary",
    "make_report",
    "profiles",
    "project",
    "read_speech",
    "save_summary",
    "sweep_topics",
    "word_variants",
]
