"""The four regions that a cue and a class make."""

from inductive_bias.datasets_scripts.tables.examples import Mask
from inductive_bias.rows import Region

COUNTEREXAMPLES = (Region.S_ONLY, Region.T_ONLY)


def twin(region: Region) -> Region:
    """Where a row goes when the cue is put in or taken out, and its label stays."""
    return Region.of(target=region.target, spurious=not region.spurious)


def by_region(target: Mask, has: Mask) -> dict[Region, Mask]:
    return {region: (target == region.target) & (has == region.spurious) for region in Region}


def region_sizes(target: Mask, has: Mask) -> dict[Region, int]:
    return {region: int(mask.sum()) for region, mask in by_region(target, has).items()}
