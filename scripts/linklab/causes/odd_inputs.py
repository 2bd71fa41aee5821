"""Inputs of a device link that are empty or left over."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding, Severity
from linklab.model.cause import Cause
from linklab.model.log import Stage, Topic

STALE_OBJECT = Cause(
    "stale-object",
    fix="delete the old objects and rebuild everything with one toolkit",
    message="nvlink fatal : Could not find fatbin in 'x.o'",
    note=(
        "The object has a section for device code that this nvlink cannot read. Usually it is "
        "left over from another toolkit or machine, and the build thinks that it is up to date."
    ),
)
EMPTY_GLIBC_ARCHIVE = Cause(
    "empty-glibc-archive",
    fix=(
        "leave -ldl, -lrt and -lpthread off the device link; if nvlink only warns, nothing needs "
        "to change"
    ),
    message="nvlink warning : Skipping incompatible '/usr/lib/.../librt.a' when searching for -lrt",
    note=(
        "glibc 2.34 moved libdl, librt and libpthread into libc and left empty archives behind. "
        "nvlink calls an empty archive incompatible, which has nothing to do with GPU "
        "architectures. The warning is harmless; some nvlink releases of CUDA 11 stop instead."
    ),
)
_BY_NAME = (
    "write -ldl, -lrt or -lpthread in place of the archive's path, and nvlink only warns; or keep "
    "it off the device link"
)


@on_log(Stage.DEVICE_LINK, first=True)
def odd_inputs(evidence: Evidence) -> Iterator[Finding]:
    """Inputs that are empty or left over."""
    for notice in evidence.log.notices(Topic.FATBIN_ABSENT):
        clue = evidence.clue(notice.file, "has no device code that this nvlink can read")
        yield Finding(
            "stale-object",
            "likely",
            "an object is left from another build",
            (clue,),
            explains=(notice,),
        )
    other_errors = any(not error.is_summary for error in evidence.log.errors)
    for notice in evidence.log.notices(Topic.EMPTY_ARCHIVE_REJECTED, Topic.EMPTY_ARCHIVE_SKIPPED):
        fatal = notice.topic is Topic.EMPTY_ARCHIVE_REJECTED
        if fatal or not other_errors:
            yield Finding(
                "empty-glibc-archive",
                "certain",
                "nvlink rejects an empty archive" if fatal else "a harmless warning from nvlink",
                (
                    evidence.clue(
                        notice.file, "is empty since glibc 2.34; no architecture is at fault"
                    ),
                ),
                _BY_NAME * fatal,
                severity=Severity.ERROR if fatal else Severity.HARMLESS,
                explains=(notice,),
            )


@on_log(Stage.DEVICE_LINK, first=True)
def unusable_inputs(evidence: Evidence) -> Iterator[Finding]:
    """nvlink was given a file, and could not take it."""
    for notice in evidence.log.notices(Topic.DEVICE_INPUT_ABSENT):
        remark, fix = "is missing or unreadable", "build it before the link, and check its path"
        if not notice.file:
            remark, fix = "may be a thin archive", "make the archive with ar rcs, without T"
        yield Finding(
            "missing-device-library",
            "likely",
            "nvlink cannot open one of its inputs",
            (evidence.clue(notice.file or "that input", remark),),
            fix,
            explains=(notice,),
        )
    failed = tuple(evidence.log.undefined(Stage.DEVICE_LINK))
    for notice in evidence.log.notices(Topic.ARCHIVE_SKIPPED):
        remark = "is empty, or its first member is not an object for this CPU"
        yield Finding(
            "missing-device-library",
            "likely" if failed else "possible",
            "nvlink skips an archive, and any device code in it",
            (evidence.clue(notice.file, remark),),
            "make the archive again from objects alone, all for this CPU, or drop its -L",
            severity=Severity.ERROR if failed else Severity.WARNING,
            explains=(notice,),
        )
    for notice in evidence.log.notices(Topic.CUDADEVRT_NOT_LAST):
        yield Finding(
            "library-order",
            "likely",
            "nvlink takes libcudadevrt only as its last input",
            fix="take libcudadevrt.a or -lcudadevrt off the link, and the compiler adds it last",
            explains=(notice,),
        )
