"""Ward's clustering of the sites, how stable it is, and what sets each cluster apart."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.progress import progress
from dialect_norm.dialectometry.counts.sites import places_of, site_values
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.similarity.agreement import Agreement, agreement, place_mates
from dialect_norm.dialectometry.similarity.profiles import Profiles
from dialect_norm.dialectometry.similarity.vectors import Vectors
from dialect_norm.maps import Categories, Map

ROUNDS = 100
NO_STRUCTURE = (
    0.01  # a silhouette; real dialects have about 0.1, as the profiles have thousands of dimensions
)
USUAL_SIZES = range(2, 11)  # the numbers of clusters that are tried when none is given


@dataclass(frozen=True, eq=False)
class Clusters:
    """Clusters are numbered from 1, in the dendrogram's order.

    Stabilities are NaN without a bootstrap, and for a cluster of one.
    """

    vectors: Vectors
    tree: np.ndarray  # scipy's linkage matrix
    labels: list[int]
    stability: np.ndarray  # of each cluster: its mean Jaccard overlap with its best match in a resample
    site_stability: np.ndarray  # of each site: how often it was in that match
    silhouettes: dict[int, float] = field(
        default_factory=dict
    )  # of each number that was tried, if none was given

    @property
    def k(self) -> int:
        return len(self.stability)

    def agreement(self, fact: str | None = None) -> Agreement | None:
        """With the dialect areas, or with another fact. None if it cannot be measured."""
        sites = self.vectors.sites
        return agreement(self.labels, site_values(sites, fact) if fact else [site.area for site in sites])

    def place_mates(self) -> tuple[float, float] | None:
        """How often two speakers of one place share a cluster, and how often any two do."""
        return place_mates(self.labels, self.vectors.sites)

    def table(self) -> Table:
        sites = self.vectors.sites
        cells = zip(self.labels, self.site_stability, (site.words or None for site in sites), strict=True)
        return Table.of_sites(
            self.vectors.by, ["cluster", "stability", "words"], zip(sites, cells, strict=True)
        )

    def features(self, profiles: Profiles, count: int = 10) -> Table:
        """The variants that a cluster says more than the others, most consistently, with its share and theirs."""
        cluster_of = {site.name: label for site, label in zip(self.vectors.sites, self.labels, strict=True)}
        labels = np.array([cluster_of.get(site.name, 0) for site in profiles.sites])
        shares = profiles.values
        rows = []
        for label in range(1, self.k + 1):
            sides = labels == label, (labels != label) & (labels > 0)
            if not all(side.any() for side in sides):
                continue
            inside, outside = (shares[side] for side in sides)
            # The floor keeps a rare variant of a small cluster from winning by having no spread.
            spread = np.sqrt(inside.var(axis=0) + outside.var(axis=0)) + 2 * shares.std()
            effects = (inside.mean(axis=0) - outside.mean(axis=0)) / spread
            own, others = (
                profiles.counts[s].sum(axis=0) / np.maximum(profiles.totals[s].sum(axis=0), 1) for s in sides
            )
            ranked = np.argsort(-effects, kind="stable")[:count]
            best = [n for n in ranked if effects[n] > 0 and own[n] > others[n]]
            rows += [[label, profiles.features[n], own[n], others[n], effects[n]] for n in best]
        return Table.of(["cluster", "feature", "inside", "outside", "effect"], rows)

    def overview(self, profiles: Profiles | None = None, count: int = 5) -> Table:
        features = self.features(profiles, count).rows if profiles else []
        rows = []
        for label, stability in enumerate(self.stability, 1):
            sites = [site for site, own in zip(self.vectors.sites, self.labels, strict=True) if own == label]
            areas = Counter(site.area for site in sites if site.area)
            main = [f"{area} ({n})" for area, n in sorted(areas.items()) if n == max(areas.values())]
            named = "; ".join(row[1] for row in features if row[0] == label)
            rows.append([label, len(sites), stability, listing(main, 3), named])
        return Table.of(["cluster", "sites", "stability", "main_area", "features"], rows)

    def choice(self) -> str:
        """How the number of clusters came about, or nothing if it was given."""
        if not self.silhouettes:
            return ""
        if len(self.silhouettes) == 1:
            return f"With {len(self.labels)} sites, {self.k} is the only number of clusters that was tried."
        tried = f"{min(self.silhouettes)} to {max(self.silhouettes)}"
        if self.silhouettes[self.k] < NO_STRUCTURE:
            return (
                f"Of {tried} clusters, none has a silhouette of {NO_STRUCTURE} or more. These are arbitrary."
            )
        return f"Of {tried} clusters, {self.k} have the best silhouette ({self.silhouettes[self.k]:.2f})."

    def findings(self, fact: str | None = None) -> list[str]:
        """The agreement with what is known, in sentences."""
        lines = []
        if found := self.agreement(fact):
            lines.append(f"Agreement with {fact or 'area'}: {found}")
        elif fact:
            lines.append(f"Agreement with {fact} takes two of its values, and two sites that share one.")
        if mates := self.place_mates():
            known = "" if all(site.location for site in self.vectors.sites) else " that have a location"
            lines.append(
                f"Two sites of one location share a cluster {mates[0]:.1%} of the time, and any two{known} "
                f"{mates[1]:.1%}."
            )
        return lines

    def map(self) -> Map:
        notes = ["" if np.isnan(share) else f"Stability {share:.2f}" for share in self.site_stability]
        layer = Categories(places_of(self.vectors.sites, notes), self.labels, "Cluster")
        return Map(
            layer, f"{self.k} clusters", f"Ward's method on {self.vectors.name}, by {self.vectors.by}."
        )


def cluster(vectors: Vectors, k: int | None = None, rounds: int = ROUNDS) -> Clusters:
    """Without `k`, take the number from 2 to 10 with the best silhouette. `rounds` resample the sites."""
    size, least = len(vectors.sites), max(k or 2, 2)
    if k is not None and k < 2:
        raise DialectNormError("there must be two clusters or more.")
    if size < least:
        raise DialectNormError(
            f"{least} clusters take {least} or more rows to compare, and there are {vectors.name} of {size}."
        )
    vectors.require_differences("clustering")
    tree = _ward(vectors.distances)
    sizes = [] if k else [n for n in USUAL_SIZES if n < max(size, 3)]
    silhouettes = {n: _silhouette(vectors.distances, _cut(tree, n)) for n in sizes}
    labels = _cut(tree, k or max(sizes, key=lambda n: round(silhouettes[n], 9)))
    stabilities = _bootstrap(vectors.distances, labels, rounds)
    return Clusters(vectors, tree, (labels + 1).tolist(), *stabilities, silhouettes)


def _ward(distances: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    return np.asarray(linkage(squareform(distances, checks=False), "ward"))


def _cut(tree: np.ndarray, k: int) -> np.ndarray:
    """Exactly `k` clusters from 0, also where merges tie in height."""
    from scipy.cluster.hierarchy import fcluster, leaves_list

    ranked = tree.copy()
    ranked[:, 2] = np.arange(1, len(tree) + 1)
    labels = fcluster(ranked, len(tree) + 1.5 - k, "distance")
    order = list(dict.fromkeys(labels[leaves_list(tree)].tolist()))
    return np.asarray(np.argsort(order)[labels - 1])


def _silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """Rousseeuw's mean width. A site that is alone in its cluster has 0."""
    members = labels[:, None] == np.arange(labels.max() + 1)
    sums, sizes = distances @ members, members.sum(axis=0)
    own = sums[members] / np.maximum(sizes[labels] - 1, 1)
    other = np.where(members, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((other - own) / np.maximum(np.maximum(own, other), 1e-30) * (sizes[labels] > 1)))


def _bootstrap(distances: np.ndarray, labels: np.ndarray, rounds: int) -> tuple[np.ndarray, np.ndarray]:
    """Hennig's clusterwise stability: draw the sites with replacement, drop the repeats, and cluster again."""
    k, size, chance = labels.max() + 1, len(labels), np.random.default_rng(0)
    overlaps, present, stayed, drawn = np.zeros(k), np.zeros(k), np.zeros(size), np.zeros(size)
    for _ in progress(range(rounds), "Resampling", "rounds"):
        sample = np.unique(chance.integers(size, size=size))
        own = labels[sample]
        found = np.unique(own)
        if len(found) < 2:
            continue
        # A small cluster that was not drawn cannot be found again, and must not force another to split.
        again = _cut(_ward(distances[np.ix_(sample, sample)]), len(found))
        shared = np.bincount(own * k + again, minlength=k * k).reshape(k, k)
        jaccard = shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)
        overlaps += jaccard.max(axis=1)
        present[found] += 1
        stayed[sample] += again == jaccard.argmax(axis=1)[own]
        drawn[sample] += 1
    # A site that is alone in its cluster has no mates to lose, and would look perfectly stable.
    alone = np.bincount(labels) == 1
    present[alone], drawn[alone[labels]] = 0, 0
    return overlaps / np.where(present, present, np.nan), stayed / np.where(drawn, drawn, np.nan)
