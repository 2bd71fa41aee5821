"""Kokkos and the code that uses it disagree on relocatable device code."""

import re
from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.log import Notice

RDC_DIFFERS_FROM_LIBRARY = Cause(
    "rdc-differs-from-library",
    fix=(
        "configure Kokkos with -DKokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE=ON and rebuild it, or "
        "drop -rdc=true from your code; both must agree, and its headers need no edit"
    ),
    note=(
        "Kokkos decides when it is configured whether its headers define its device variables in "
        "every file or only declare them. The first suits whole-program compiles and the second "
        "suits relocatable ones, so code that uses Kokkos must be compiled the same way."
    ),
    test="grep RELOCATABLE KokkosCore_config.h  # is your code compiled the same way?",
    fires=["nvlink error : Multiple definition of 'kokkos_impl_cuda_constant_memory_buffer'"],
    silent=["nvlink error : Multiple definition of 'wind'"],
)


@on_notice(r"Relocatable device code mode incompatible with desul")
def refused_by_its_header(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Kokkos 4 checks this itself."""
    headline = "Kokkos was configured for the other setting of -rdc"
    yield Finding(RDC_DIFFERS_FROM_LIBRARY.name, "certain", headline)


@on_guess(Symptom.ON_DEVICE, Symptom.TWICE_ON_DEVICE)
def guess(seen: Sighting) -> Iterator[Guess]:
    if re.match(r"kokkos_impl_|(?:Kokkos|desul)::Impl::\w*(?:lock|LOCK)", seen.name):
        reason = "Kokkos defines it in every file without rdc, and in its library with rdc"
        yield Guess(RDC_DIFFERS_FROM_LIBRARY, 9, reason)
