"""The signs that the table of guesses weighs. A sign gives a clue where it has one to show."""

import re
from collections.abc import Callable

from linklab.engine.sighting import Sighting
from linklab.findings import Clue
from linklab.model.binary import serves
from linklab.model.command import Action
from linklab.model.log import Duplicate, FileName, Stage, Topic, files_of
from linklab.model.releases import nvidia_library
from linklab.symbols import (
    Role,
    base_name,
    could_be_template_kernel,
    has_c_linkage,
    is_template,
    kernel_of_stub,
    library_of,
    module_id,
    module_source,
    name_words,
    qualified_name,
    role,
)

Sign = Callable[[Sighting], object]

# Toolkits for desktops ship libcudadevrt without the architectures of Tegra.
_TEGRA = frozenset({"sm_32", "sm_53", "sm_62", "sm_72", "sm_87"})
_SYSTEM_LIBRARY = re.compile(r"-l(?:cuda(?:rt\w*|devrt)?|dl|rt|m|pthread|stdc\+\+)$|libcuda")
# An undefined symbol of these is a matter of installed versions, whatever words it holds.
_OTHER_PROJECTS = ("at::", "c10::", "caffe2::", "torch::", "cv::", "tensorflow::", "std::", "TH")
_LAUNCH_PARAMETER = re.compile(r"\b(?:CUstream_st|dim3)\b")
_HOST_SIGNATURE = re.compile(r"&|\bstd::|\) const$")
_DEVICE_TYPE = re.compile(
    r"\b(?:float|double|u?int|u?char)[234]\b|\b__half|\bcurandState|\b(?:texture|surface)<"
)
_DEVICE_FUNCTION = re.compile(r"(?:d|dev)_|atomic[A-Z]|_*(?:warp|shfl)")
_IN_SOME_RELEASES = re.compile(
    r"__cuda(?:P(?:ush|op)CallConfiguration|RegisterFatBinaryEnd|GetKernel|LaunchKernel|InitModule)"
    r"|cuda(?:\w+_v\d|LaunchKernelExC|GetDriverEntryPoint|Graph[A-Z]|MemPool|(?:Malloc|Free)Async"
    r"|Library|UserObject|Stream\w*Capture|GetFuncBySymbol)"
    r"|__nvJitLink"
)
_IN_EVERY_RELEASE = re.compile(
    r"__cuda|cuda(?:Malloc|Free|Memcpy|Memset|[GS]etDevice|Get(?:Last)?Error|DeviceSynchronize"
    r"|Stream(?:Create|Sync|Destroy|Wait)|Event|HostAlloc)|\w+(?:Create|Destroy)(?:_v2)?$|cuInit"
)
_C_COMPILER = re.compile(r"(?:\S+-)?(?:g?cc|clang|gfortran|mpicc|mpif\w+)(?:-[\d.]+)?")
_REMOVED = frozenset({"cudaSetupArgument", "cudaConfigureCall", "cudaLaunch"})


def always(_: Sighting) -> bool:
    return True


def named(pattern: str) -> Sign:
    """The symbol, as C++ spells it, starts with this pattern."""
    return lambda seen: re.match(pattern, seen.name)


def of_role(*roles: Role) -> Sign:
    return lambda seen: role(seen.symbol) in roles


def beside(*topics: Topic) -> Sign:
    """The log also has a notice on one of these topics."""
    return lambda seen: seen.log.notices(*topics)


def both(*signs: Sign) -> Sign:
    return lambda seen: all(sign(seen) for sign in signs)


def lacking(sign: Sign) -> Sign:
    return lambda seen: not sign(seen)


standard_library = named(r"(?:\w+ )?std::|(?:pow|sqrt|exp|log|sin|cos|f?abs|floor|ceil)\(")
fortran = named(r"_?[a-z]\w*[a-z\d]_$")


def at_load(seen: Sighting) -> bool:
    return seen.stage is Stage.LOAD


def template(seen: Sighting) -> bool:
    return is_template(seen.symbol)


def void_template(seen: Sighting) -> bool:
    return could_be_template_kernel(seen.symbol)


def kernel_by_name(seen: Sighting) -> bool:
    words = name_words(base_name(seen.symbol))
    return "kernel" in words and words.isdisjoint({"launch", "launcher", "wrapper"})


def from_cuda_file(seen: Sighting) -> bool:
    return any(map(seen.evidence.is_cuda, seen.files))


def in_cuda_log(seen: Sighting) -> bool:
    return seen.log.mentions_cuda


# What the commands before a device link show


def sealed_archive(seen: Sighting) -> Clue | None:
    remark = "has already device-linked the archive, so nvlink passes it over"
    members = seen.members(seen.feeding)
    sealing = (name for name, maker in members if maker.action is Action.DEVICE_LINK)
    return next((seen.evidence.clue(name, remark) for name in sealing), None)


def shared_library_built_for_it(seen: Sighting) -> Clue | None:
    shared = (FileName(c.output) for c in seen.feeding if c.shared and c.action is Action.LINK)
    remark = "is a shared library, which nvlink skips"
    return next((seen.evidence.clue(name, remark) for name in shared), None)


def input_compiled_for_host(seen: Sighting) -> Clue | None:
    remark = "was compiled without -x cu, so it has no device code"
    for step in seen.feeding:
        if step.action is Action.COMPILE and step.by_nvcc and step.relocatable and not step.as_cuda:
            return seen.evidence.clue(FileName(step.output), remark)
    return None


def input_compiled_whole(seen: Sighting) -> Clue | None:
    for step in seen.feeding:
        if step.action is Action.COMPILE and step.as_cuda and not step.relocatable:
            return seen.evidence.clue(FileName(step.output), "was compiled without -dc")
    return None


def input_for_other_gpu(seen: Sighting) -> Clue | None:
    for step in (step for step in seen.feeding if step.relocatable and step.architectures):
        for wanted in seen.architectures:
            if not any(serves(target, wanted) for target in step.architectures):
                remark = f"is for {', '.join(step.architectures)}; the link is for {wanted}"
                return seen.evidence.clue(FileName(step.output), remark)
    return None


def archive_left_out(seen: Sighting) -> Clue | None:
    link = seen.link
    if not link or not link.complete or template(seen):
        return None
    archives = (path for path, maker in seen.makers.items() if maker.action is Action.ARCHIVE)
    absent = [*link.host_only_inputs, *(path for path in archives if link.position(path) is None)]
    remark = "does not reach the device link"
    return seen.evidence.clue(FileName(absent[0]), remark) if absent else None


def _own_inputs(seen: Sighting) -> list[str]:
    return [s for s in seen.link.inputs if not _SYSTEM_LIBRARY.search(s)] if seen.link else []


def installed_library_given(seen: Sighting) -> bool:
    return any(spelling.startswith("-l") for spelling in _own_inputs(seen))


def shared_library_about(seen: Sighting) -> bool:
    given = any(FileName(spelling).is_shared_library for spelling in _own_inputs(seen))
    return given or bool(seen.log.notices(Topic.SHARED_LIBRARY_BUILT))


def host_compiles_about(seen: Sighting) -> bool:
    return any(c.action is Action.COMPILE and not c.as_cuda for c in seen.log.commands)


def for_tegra(seen: Sighting) -> bool:
    return getattr(seen.first, "architecture", "") in _TEGRA


def only_symbol(seen: Sighting) -> bool:
    """Nothing else is undefined at that stage."""
    return all(message.symbol == seen.symbol for message in seen.log.undefined(*Stage))


# A symbol of one of the toolchain's libraries


def library_given(seen: Sighting) -> bool:
    by_itself = seen.link and seen.link.by_nvcc and seen.library == "cudart"
    return bool(by_itself) or seen.place_of_library is not None


def library_left_out(seen: Sighting) -> Clue | None:
    if not seen.link or not seen.link.complete or library_given(seen):
        return None
    return Clue("the link", f"is not given lib{seen.library}")


def library_too_early(seen: Sighting) -> Clue | None:
    remark = "comes before the file that needs it, when nothing needs it yet"
    return seen.evidence.clue(FileName(seen.early_library), remark) if seen.early_library else None


def library_passed_over(seen: Sighting) -> bool:
    """The linker saw the symbol in a shared library that it would not take."""
    files = (notice.file for notice in seen.log.notices(Topic.LIBRARY_NOT_ON_LINE))
    return any(file and file.leaf.startswith(f"lib{seen.library}.") for file in files)


def in_some_releases(seen: Sighting) -> bool:
    names = {message.symbol for message in seen.messages}
    return all(_IN_SOME_RELEASES.match(n) or (at_load(seen) and n in _REMOVED) for n in names)


def few_and_unusual(seen: Sighting) -> bool:
    """A library of another release could have served all but these."""
    names = {message.symbol for message in seen.messages}
    return len(names) <= 3 and not any(map(_IN_EVERY_RELEASE.match, names))


def by_shared_library(seen: Sighting) -> bool:
    return bool(seen.file and seen.file.is_shared_library)


def by_nvidia_library(seen: Sighting) -> bool:
    """NVIDIA's shared libraries name all that they need, so no -l is missing for them."""
    return bool(seen.file and seen.file.is_shared_library and nvidia_library(seen.file.leaf))


def with_nvidia_version(seen: Sighting) -> bool:
    return bool(nvidia_library(seen.version))


def with_version(seen: Sighting) -> bool:
    """The reference names the library, so whatever has it was linked with that library."""
    return bool(seen.version) and not seen.version.startswith("@")


def asked_of_the_library(seen: Sighting) -> bool:
    """dlsym names the library in which it looked."""
    return bool(seen.file and seen.file.leaf.startswith(f"lib{seen.library}."))


def by_toolkit_archive(seen: Sighting) -> bool:
    return bool(seen.file and re.search(r"lib(?:cu|nv|npp|nccl)\w*\.a$", seen.file.path))


def cxx_runtime_absent(seen: Sighting) -> bool:
    """A library that wants one version of a symbol has met an old libstdc++, not a missing one."""
    is_basic = any(message.symbol.startswith(("__", "std")) for message in seen.messages)
    return library_passed_over(seen) or (is_basic and not (seen.version and at_load(seen)))


def linked_as_c(seen: Sighting) -> Clue | None:
    """The link is by a compiler that adds no C++ runtime, and has an object of nvcc's."""
    link = seen.link
    if not link or library_given(seen) or not _C_COMPILER.fullmatch(FileName(link.words[0]).leaf):
        return None
    users = (file for message in seen.messages for file in files_of(message))
    if not cuda_object_given(seen) and not any(map(seen.evidence.is_cuda, users)):
        return None
    return Clue(FileName(link.words[0]).leaf, "links the CUDA objects, and adds no libstdc++")


def guard_alone(seen: Sighting) -> bool:
    """Kernel stubs use guards, and little else needs only those."""
    everything = seen.log.undefined(*Stage)
    return all(m.symbol.startswith("__cxa_guard") and not m.wanted_by for m in everything)


# A symbol of the project


def made_by_nvcc(seen: Sighting) -> bool:
    """A module id that is not in nvcc's form comes from another compiler."""
    module = module_id(seen.symbol)
    return module_source(module) != module or not re.match(r"\d+_", module)


def others_unlinked(seen: Sighting) -> bool:
    return any(role(m.symbol) is Role.REGISTRATION for m in seen.log.undefined(*Stage))


def gpu_library_passed_over(seen: Sighting) -> Clue | None:
    for notice in seen.log.notices(Topic.LIBRARY_NOT_ON_LINE):
        if notice.file and re.search("cuda|gpu", notice.file.leaf.lower()):
            return seen.evidence.clue(notice.file, "defines it, but does not follow it on the link")
    return None


def other_linkage_seen(seen: Sighting) -> Clue | None:
    for notice in seen.log.notices(Topic.OTHER_LINKAGE_EXISTS):
        if base_name(notice.symbol) == base_name(seen.symbol) and seen.log.mentions_cuda:
            return Clue("the linker", f"found {notice.symbol}, with the other language linkage")
    return None


def device_work(seen: Sighting) -> bool:
    """Something ties an undefined host symbol to a CUDA file. Most are not tied to one."""
    scope = qualified_name(seen.symbol)
    if role(seen.symbol) is Role.KERNEL_STUB:
        return True
    if scope.startswith((*_OTHER_PROJECTS, "nv")) or seen.version or seen.log.other_platform:
        return False
    if by_nvidia_library(seen) or seen.log.notices(Topic.LIBRARY_NOT_ON_LINE):
        return False
    others = seen.log.undefined(Stage.HOST_LINK, Stage.LOAD)
    return _is_named_for_device(seen) and not any(library_of(m.symbol) for m in others)


def _is_named_for_device(seen: Sighting) -> bool:
    words = name_words(base_name(seen.symbol))
    if void_template(seen) and (kernel_by_name(seen) or launched_as_template(seen)):
        return True
    if "::" in qualified_name(seen.symbol):
        return not at_load(seen) and _has_gpu_word(seen, words)
    return bool(
        _has_gpu_word(seen, words)
        or _LAUNCH_PARAMETER.search(seen.name)
        or _is_extension_operator(seen)
        or _named_after_cuda_source(seen)
    )


def _has_gpu_word(seen: Sighting, words: set[str]) -> bool:
    telling = words & {"kernel", "launcher"}
    is_launcher = len(telling) + seen.log.mentions_cuda >= 2
    return is_launcher or any(word.endswith(("cuda", "gpu")) for word in words)


def _is_extension_operator(seen: Sighting) -> bool:
    """An extension lacks a function of its own that takes tensors."""
    return at_load(seen) and bool(re.search(r"\(.*at::Tensor|^_Z\d.*N2at6Tensor", seen.name))


def launched_as_template(seen: Sighting) -> bool:
    """A void template takes only what a kernel can take, and CUDA code may be what wants it."""
    from_cuda = from_cuda_file(seen) or any("kernel" in file.path.lower() for file in seen.files)
    return void_template(seen) and from_cuda and not _HOST_SIGNATURE.search(seen.name)


def cuda_object_given(seen: Sighting) -> bool:
    return any(seen.evidence.is_cuda(FileName(spelling)) for spelling in _own_inputs(seen))


def _named_after_cuda_source(seen: Sighting) -> bool:
    name = base_name(seen.symbol).strip("_")
    sources = (path for c in seen.evidence.commands_before(seen.first) for path in c.inputs)
    return name != "main" and any(FileName(path).leaf == f"{name}.cu" for path in sources)


# A symbol that is defined twice


def same_object_name(seen: Sighting) -> bool:
    return len(seen.files) == 2 and seen.files[0].leaf == seen.files[1].leaf


def function(seen: Sighting) -> bool:
    return "(" in seen.name or (isinstance(seen.first, Duplicate) and seen.first.is_code)


def has_stub(seen: Sighting) -> bool:
    """The log names the launch stub of this function, so it is a kernel."""
    stubs = (notice.symbol for notice in seen.log.notices(Topic.KERNEL_NAMED))
    name = base_name(kernel_of_stub(seen.symbol))
    is_named = any(base_name(kernel_of_stub(stub)) == name for stub in stubs if name in stub)
    return is_named or role(seen.symbol) is Role.KERNEL_STUB


def _from_two_cuda_files(seen: Sighting) -> bool:
    return len(seen.files) == 2 and all(map(seen.evidence.is_cuda, seen.files))


def like_a_kernel(seen: Sighting) -> bool:
    if not from_cuda_file(seen) or base_name(seen.symbol) == "main":
        return False
    source = seen.first.source if isinstance(seen.first, Duplicate) else ""
    if source.endswith(".cu") and not same_object_name(seen):
        return True
    scope = name_words(qualified_name(seen.symbol).rpartition("::")[0].rpartition("::")[2])
    is_named = kernel_by_name(seen) or "kernels" in scope
    return function(seen) and (
        is_named or (_from_two_cuda_files(seen) and has_c_linkage(seen.symbol))
    )


def in_two_cuda_files(seen: Sighting) -> bool:
    """Nothing more is known. A method of a plain class is as often the host's alone."""
    is_method = re.search(r"\b[A-Z]\w*::[~\w]+$", seen.name.partition("(")[0])
    is_told = has_stub(seen) or like_a_kernel(seen) or seen.library
    is_main = base_name(seen.symbol) == "main"
    return _from_two_cuda_files(seen) and not (is_told or is_method or is_main)


def like_device_code(seen: Sighting) -> bool:
    name = base_name(seen.symbol)
    is_variable = not function(seen) and name_words(name) & {"c", "d", "dev", "device", "constant"}
    looks_so = _DEVICE_TYPE.search(seen.name) or _DEVICE_FUNCTION.match(name) or is_variable
    return bool(looks_so) and from_cuda_file(seen)
