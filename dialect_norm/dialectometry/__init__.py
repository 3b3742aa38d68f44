"""Dialectometry from running text. Functions return results, whose `table` and `map` can then be written."""

from dialect_norm.dialectometry.atlas import AtlasAgreement, compare_with_atlas
from dialect_norm.dialectometry.clusters import Clusters, cluster
from dialect_norm.dialectometry.discovery import Discovery, discover
from dialect_norm.dialectometry.embeddings import label_embeddings
from dialect_norm.dialectometry.explained import fact_effects, geography
from dialect_norm.dialectometry.label_effects import label_effects
from dialect_norm.dialectometry.leaving_out import leave_out
from dialect_norm.dialectometry.locator import Likeness, Locator
from dialect_norm.dialectometry.profiles import Profiles, profiles
from dialect_norm.dialectometry.projection import Projection, project
from dialect_norm.dialectometry.reading import read_speech
from dialect_norm.dialectometry.report import make_report
from dialect_norm.dialectometry.sites import Site
from dialect_norm.dialectometry.summary import load_summary, save_summary
from dialect_norm.dialectometry.survey import Survey
from dialect_norm.dialectometry.tables import Table
from dialect_norm.dialectometry.topics import Topics, fit_topics, sweep_topics
from dialect_norm.dialectometry.variants import Variants, letter_variants, word_variants
from dialect_norm.dialectometry.vectors import Vectors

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
