"""All the analyses of one corpus, as a page and as files."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path

import numpy as np

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_folder, write_file
from dialect_norm.core.progress import copied_notices, counted, notice, progress
from dialect_norm.dialectometry.counts.sites import has_points, places_of
from dialect_norm.dialectometry.counts.survey import Survey
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.reporting.charts import dendrogram, distance_plot, scatter, sweep_plot
from dialect_norm.dialectometry.reporting.output import with_outlines, write_chart
from dialect_norm.dialectometry.reporting.pages import Block, blocks_html, page
from dialect_norm.dialectometry.reporting.pooling import is_crowded, pooled
from dialect_norm.dialectometry.reporting.provenance import omissions, provenance, without_advice
from dialect_norm.dialectometry.reporting.vega import Chart
from dialect_norm.dialectometry.similarity.clusters import Clusters, cluster
from dialect_norm.dialectometry.similarity.explained import fact_effects, geography
from dialect_norm.dialectometry.similarity.profiles import Profiles, profiles
from dialect_norm.dialectometry.similarity.projection import project
from dialect_norm.dialectometry.similarity.topics import COMPONENTS, fit_topics, sweep_topics
from dialect_norm.dialectometry.similarity.vectors import Vectors
from dialect_norm.dialectometry.variation.discovery import discover
from dialect_norm.dialectometry.variation.spatial import has_places
from dialect_norm.maps import Categories, Map, Outlines, Values, write_map
from dialect_norm.maps.notation import explain_signs

FORMAT_VERSION = 1
REPORT_MARKER = "dialect_norm_report.json"
SOUND_MAPS, WORD_MAPS = 8, 4

Named = tuple[str, Block]  # with its file's name in the report's folder, or "" if it gets none
_FILES_ONLY = ("distances.tsv", "topics.csv")


@dataclass
class SurveyReport:
    title: str
    sections: dict[str, list[Named]] = field(default_factory=dict)

    @collector_paused()
    def html(self) -> str:
        """One page that holds everything, and needs no network."""
        links = (f'<a href="#section-{n}">{escape(name)}</a>' for n, name in enumerate(self.sections))
        body = [f"<h1>{escape(self.title)}</h1>", f"<nav>{' '.join(links)}</nav>"]
        for n, (heading, named) in enumerate(self.sections.items()):
            body.append(f'<section><h2 id="section-{n}">{escape(heading)}</h2>')
            body += blocks_html(block for name, block in named if name not in _FILES_ONLY)
            body.append("</section>")
        return page(self.title, body)

    def write(self, path: str | Path, overwrite: bool = False) -> None:
        """A name that ends in .html gets the page. Any other is a folder, with every table and picture too."""
        path = Path(path)
        if path.suffix.lower() == ".html":
            write_file(path, self.html(), overwrite)
            return
        with atomic_folder(path, overwrite, REPORT_MARKER) as folder:
            (folder / "index.html").write_text(self.html(), "utf-8")
            # Subfolders are replaced whole, so no file of an earlier report stays behind.
            for kind in ("tables", "pictures"):
                (folder / kind).mkdir()
            for name, block in (pair for named in self.sections.values() for pair in named if pair[0]):
                if isinstance(block, Table):
                    block.write(folder / "tables" / name)
                elif isinstance(block, Map):
                    write_map(block, folder / "pictures" / name)
                elif isinstance(block, Chart):
                    write_chart(block, folder / "pictures" / name)
            (folder / REPORT_MARKER).write_text(
                json.dumps({"format_version": FORMAT_VERSION}) + "\n", "utf-8"
            )


def make_report(
    survey: Survey,
    k: int | None = None,
    *,
    embeddings: Vectors | None = None,
    sweep: bool = True,
    outlines: Outlines | None = None,
    notes: Sequence[str] = (),
    checked: float | None = None,
) -> SurveyReport:
    """A section that the corpus cannot support says why, and the others go on.

    `notes` open the page: give it the notices of reading the corpus. `checked` is as `checked_share` gives it.
    """
    survey.require_sites(max(k or 2, 2), f"a report with {k} clusters" if k else "a report")
    parts = _Sections(survey, k)
    makers: dict[str, Callable[[], Iterator[Named | str]]] = {
        "Corpus": lambda: parts.corpus(notes, checked),
        "Sounds": lambda: parts.features(False, SOUND_MAPS),
        "Words": lambda: parts.features(True, WORD_MAPS),
        "Clusters": parts.clustering,
        "Continuum": lambda: parts.continuum(parts.profiles, "continuum"),
        "Topics": lambda: parts.topics(sweep),
    }
    if embeddings:
        makers["Embeddings"] = lambda: parts.embeddings(embeddings)
    report = SurveyReport(f"Dialects of {survey.origin.name}")
    for heading, maker in progress(makers.items(), "Analysing", "sections"):
        section = report.sections[heading] = []
        try:
            with copied_notices() as notices:
                for part in maker():
                    name, block = ("", part) if isinstance(part, str) else part
                    section += [("", without_advice(told)) for told in notices]
                    section.append((name, with_outlines(block, outlines)))
                    notices.clear()
        except DialectNormError as error:
            cause = without_advice(str(error).removeprefix(f"{survey.origin.name}: "))
            subject = "The corpus " * cause.startswith("has ")
            what = "the rest of this section" if section else "this section"
            section.append(
                ("", f"Left out: {what}. {subject or cause[0].upper()}{cause[0 if subject else 1 :]}")
            )
            notice(f"The section {heading} is not complete: {error}")
    return report


@dataclass
class _Sections:
    survey: Survey
    k: int | None

    @cached_property
    def profiles(self) -> Profiles:
        return profiles(self.survey)

    @cached_property
    def clusters(self) -> Clusters:
        return cluster(self.profiles, self.k)

    @property
    def mapped(self) -> bool:
        return has_points(self.survey.sites)

    def by_place(self, drawn: Map, summed: bool = False) -> Map:
        """A map of all the sites, pooled if they crowd."""
        return pooled(drawn, self.survey.sites, summed) if is_crowded(self.survey.sites) else drawn

    def corpus(self, notes: Sequence[str], checked: float | None) -> Iterator[Named | str]:
        sites, by = self.survey.sites, self.survey.by
        words = [site.words for site in sites]
        located = sum(site.located for site in sites)
        yield (
            f"{sum(words):,} words, grouped by {by} into {len(sites):,} sites, {located:,} of them with coordinates."
            + " The others are on no map, and in no measure of geography." * (0 < located < len(sites))
        )
        yield from provenance(self.survey, checked)
        yield from omissions(self.survey, notes)
        yield "sites.csv", Table.of_sites(by, ["words"], ((site, [site.words]) for site in sites))
        yield (
            "speech.svg",
            self.by_place(Map(Values(places_of(sites), words, "Words"), "Amount of speech"), True),
        )
        if any(areas := [site.area for site in sites]):
            yield (
                "areas.svg",
                self.by_place(Map(Categories(places_of(sites), areas, "Area"), "The speakers' areas")),
            )

    def features(self, whole_words: bool, maps: int) -> Iterator[Named | str]:
        found = discover(self.survey, 15 if whole_words else 30, whole_words)
        name = "word" if whole_words else "sound"
        yield (
            f"The {'forms of words' if whole_words else 'correspondences'} that pattern most strongly in space. "
            "The score is Moran's I, times the share of the variance that lies between places, "
            "less for rare variants. It ranks them, and is no test: with few places, chance gives some a score."
        )
        if signs := explain_signs((f.variant for f in found.features), (f.context for f in found.features)):
            yield signs
        yield f"{name}s.csv", found.table()
        yield from ((f"{name}-{rank}.svg", self.by_place(drawn)) for rank, drawn in found.maps(maps).items())

    def clustering(self) -> Iterator[Named | str]:
        clusters = self.clusters
        yield (
            f"Ward's method on {self.profiles.name}, which compares the sites by their language alone. "
            + clusters.choice()
        ).strip()
        if np.isfinite(clusters.stability).any():
            yield (
                "Stability is the overlap with a cluster's best match when the sites are resampled: "
                "below 0.6, doubt the cluster."
            )
        if is_crowded(clusters.vectors.sites):
            yield "clusters-by-place.svg", pooled(clusters.map(), clusters.vectors.sites)
        yield from clusters.findings()
        yield "", (overview := clusters.overview(self.profiles))
        if "→" in (features := " ".join(row[-1] for row in overview.rows)):
            signs = explain_signs(features.replace(";", "").split())
            yield f"A feature reads standard → dialect, and a hyphen stands for the rest of a word. {signs}"
        if self.mapped:
            yield "clusters.svg", clusters.map()
        yield "dendrogram.svg", dendrogram(clusters)
        yield "clusters.csv", clusters.table()
        yield "cluster-features.csv", clusters.features(self.profiles)
        yield "distances.tsv", self.profiles.distance_table()

    def continuum(self, vectors: Vectors, name: str) -> Iterator[Named | str]:
        projection = project(vectors)
        yield str(projection)
        if has_points(vectors.sites):
            yield f"{name}.svg", projection.map()
            if any(site.area for site in vectors.sites):
                yield "", scatter(projection, projection.colours())  # beside its map, in the same colours
        yield f"{name}-components.svg", scatter(projection)
        if is_crowded(vectors.sites):
            yield f"{name}-by-place.svg", pooled(projection.map(), vectors.sites)
        if has_places(vectors.sites):
            found = geography(vectors)
            yield str(found)
            if np.isfinite(found.pearson):
                yield f"{name}-geography.svg", distance_plot(found, vectors.name)
        if (effects := fact_effects(vectors)).rows:
            yield "The share of the variance that each fact explains (adjusted R²), in all and in each component:"
            yield f"{name}-facts.csv", effects

    def embeddings(self, vectors: Vectors) -> Iterator[Named | str]:
        yield (
            f"The {vectors.name}: {counted(len(vectors.sites), 'vector')}, by {vectors.by}. They come from the "
            "model's training, and may stand for other speech than this corpus's."
        )
        yield from self.continuum(vectors, "embeddings")

    def topics(self, sweep: bool) -> Iterator[Named | str]:
        try:
            k, number = min(self.clusters.k, COMPONENTS[-1]), ", as many as there are clusters, up to ten"
        except DialectNormError:
            k, number = None, ""
        topics = fit_topics(self.survey, k)
        found_k = len(topics.components)
        yield f"NMF on the dialect words alone, with {found_k} topics{number * (found_k == k)}."
        if found := topics.agreement():
            yield f"Dominant topics and areas: {found}"
        yield "topic-items.csv", topics.overview()
        yield "topics.csv", topics.table()
        if self.mapped:
            yield "topics.svg", self.by_place(topics.map())
        if sweep and len(self.survey.sites) > COMPONENTS[0]:
            table = sweep_topics(self.survey)
            yield "topic-sweep.svg", sweep_plot(table)
            yield "topic-sweep.csv", table
