"""cuFFT's callbacks are device code, which must be device-linked with the program's."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding
from linklab.model.log import Stage
from linklab.symbols import Role, role


@on_log(Stage.HOST_LINK, first=True)
def left_off_the_device_link(evidence: Evidence) -> Iterator[Finding]:
    """The one relocatable module of the static cuFFT is made from separate_callback.cu."""
    for message in evidence.log.undefined(Stage.HOST_LINK, Stage.LOAD):
        if role(message.symbol) is Role.REGISTRATION and "separate_callback" in message.symbol:
            remark = "holds the relocatable code that calls cuFFT's callbacks"
            yield Finding(
                "unlinked-plugin" if message.stage is Stage.LOAD else "missing-dlink",
                "certain",
                "libcufft_static.a is missing from the device link",
                (evidence.clue(message.wanted_by or "libcufft_static.a", remark),),
                "give -lcufft_static to nvcc -dlink as well as to the host link; a program "
                "without callbacks can link -lcufft_static_nocallback or the shared cuFFT instead",
                explains=(message,),
            )
