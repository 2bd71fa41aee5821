"""Inputs of a device link that are empty or left over."""

from collections.abc import Iterator
from dataclasses import replace

from linklab.engine import Cause, Evidence, Finding, Severity, on_notice
from linklab.model.log import Notice, Topic

STALE_OBJECT = Cause(
    "stale-object",
    fix="delete the old objects and rebuild everything with one toolkit",
    note=(
        "The object has a section for device code that this nvlink cannot read. Usually it is "
        "left over from another toolkit or machine, and the build thinks that it is up to date."
    ),
    fires=["nvlink fatal : Could not find fatbin in 'x.o'"],
    silent=["nvlink fatal : Could not open input file 'x.o'"],
)
EMPTY_GLIBC_ARCHIVE = Cause(
    "empty-glibc-archive",
    fix=(
        "leave -ldl, -lrt and -lpthread off the device link; if nvlink only warns, nothing needs "
        "to change"
    ),
    note=(
        "glibc 2.34 moved libdl, librt and libpthread into libc and left empty archives behind. "
        "nvlink calls an empty archive incompatible, which has nothing to do with GPU "
        "architectures. The warning is harmless; some nvlink releases of CUDA 11 stop instead."
    ),
    fires=["nvlink warning : Skipping incompatible '/lib/librt.a' when searching for -lrt"],
    silent=["nvlink warning : Skipping incompatible 'libair.a' when searching for -lair"],
)

_GLIBC_ARCHIVE = r"\W?(?P<file>[^'‘`]*\blib(?:dl|rt|pthread|util|anl)\.a)\b"
_SKIPPED = Topic(rf"Skipping incompatible {_GLIBC_ARCHIVE}", order=-1)
_REJECTED = Topic(rf"Could not open input file {_GLIBC_ARCHIVE}", order=-1)
_BY_NAME = (
    "write -ldl, -lrt or -lpthread in place of the archive's path, and nvlink only warns; or keep "
    "it off the device link"
)


@on_notice(r"Could not find fatbin(?:ary)? in <file>")
def left_over(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clue = evidence.clue(notice.file, "has no device code that this nvlink can read")
    yield Finding(STALE_OBJECT.name, "likely", "an object is left from another build", (clue,))


@on_notice(_SKIPPED, _REJECTED)
def empty_archive(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The warning is not mentioned beside an error, for which it would be blamed."""
    clue = evidence.clue(notice.file, "is empty since glibc 2.34; no architecture is at fault")
    found = Finding(EMPTY_GLIBC_ARCHIVE.name, "certain", "nvlink rejects an empty archive", (clue,))
    if notice.topic is _REJECTED:
        yield replace(found, fix=_BY_NAME)
    elif all(error.is_summary for error in evidence.log.errors):
        yield replace(found, headline="a harmless warning from nvlink", severity=Severity.HARMLESS)
