"""Kokkos and the code that uses it disagree on relocatable device code."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding
from linklab.model.cause import Cause
from linklab.model.log import Stage, Topic

RDC_DIFFERS_FROM_LIBRARY = Cause(
    "rdc-differs-from-library",
    fix=(
        "configure Kokkos with -DKokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE=ON and rebuild it, or "
        "drop -rdc=true from your code; both must agree, and its headers need no edit"
    ),
    message="nvlink error : Multiple definition of 'kokkos_impl_cuda_constant_memory_buffer'",
    note=(
        "Kokkos decides when it is configured whether its headers define its device variables in "
        "every file or only declare them. The first suits whole-program compiles and the second "
        "suits relocatable ones, so code that uses Kokkos must be compiled the same way."
    ),
)


@on_log(Stage.COMPILE)
def refused_by_its_header(evidence: Evidence) -> Iterator[Finding]:
    """Kokkos 4 checks this itself. The symptoms of earlier releases are among the guesses."""
    if notices := evidence.log.notices(Topic.KOKKOS_RDC_DIFFERS):
        headline = "Kokkos was configured for the other setting of -rdc"
        yield Finding(RDC_DIFFERS_FROM_LIBRARY.name, "certain", headline, explains=tuple(notices))
