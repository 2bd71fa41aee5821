"""Each action in words, for each build system. A line that starts with a blank is code.

`{step}` is the file that an action is about, and `{target}` the build system's name for it.
"""

from linklab.model import actions as do
from linklab.model.log import BuildSystem

Phrases = dict[type, str]

PLAIN: Phrases = {
    do.CompileRelocatable: "compile {step} with {dc}",
    do.CompileAsCuda: "compile {step} with {nvcc} {arch} -x cu -dc",
    do.AddSource: "compile {source} with {nvcc} {arch} {compile}, and link its object into {step}",
    do.AddDeviceLink: (
        "add a device link, and give its output and -lcudadevrt to the link of {step}:\n"
        "  {nvcc} {arch} {pic} -dlink {inputs} -o dlink.o"
    ),
    do.DropDeviceLink: "leave the device-link object {member} out of {holder}",
    do.AddInput: "add {input} to the {link} that makes {step}",
    do.DropInput: "take {repeat}{input} off the command that makes {step}",
    do.MoveInput: "name {input} after {after} on the link of {step}",
    do.SetArchitectures: "{verb} {step} with {arch}",
    do.AddFlag: "{verb} {step} with {flag}",
    do.DropFlag: "{verb} {step} without {flag}",
    do.ReplaceFlag: "change {flag} {by} on the command that makes {step}",
    do.MakeStatic: "build {step} as a static library, with no device link of its own",
    do.Rebuild: "build {step} again",
    do.MarkInline: "mark the header's definition of {symbol} inline",
    do.DefineOnce: "remove or rename the definition of {symbol} in {step}",
    do.DeclareOnce: (
        "declare {symbol} once, in a header that every file includes (a variable as extern), "
        "define it in one .cu file, and compile with -dc"
    ),
    do.MarkDevice: "mark the definition of {symbol} __host__ __device__",
    do.Instantiate: "instantiate {symbol} explicitly, in the file that has the template's body",
    do.AddCLinkage: 'declare {symbol} extern "C" in {step}',
    do.ExportModule: (
        "compile {step} without -fvisibility=hidden, or export that symbol alone with this as the "
        f"source's last line:\n  {do.EXPORT_THE_REST}"
    ),
}

EDITED: Phrases = {
    do.AddDeviceLink: "give {step} a device link",
    do.ExportModule: "export the symbol that nvcc appends to {step}",
}
"""Where the words differ if a patch follows them."""

_WITH_CUDA = "with CUDA among the languages of project():\n"
_CMAKE: Phrases = {
    do.CompileRelocatable: (
        "  set_target_properties({target} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)"
    ),
    do.CompileAsCuda: "  set_source_files_properties({step} PROPERTIES LANGUAGE CUDA)",
    do.AddSource: f"{_WITH_CUDA}  target_sources({{target}} PRIVATE {{source}})",
    do.AddDeviceLink: (
        _WITH_CUDA + "  set_target_properties({target} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)"
    ),
    do.DropDeviceLink: (
        "  set_target_properties({target} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)"
    ),
    do.SetArchitectures: (
        '  set_target_properties({target} PROPERTIES CUDA_ARCHITECTURES "{numbers}")'
    ),
    do.MakeStatic: "make the library {target} STATIC",
}

_MESON: Phrases = {
    do.CompileRelocatable: "add '-rdc=true' to the cuda_args of {target}",
    do.AddSource: "add '{source}' to the sources of {target}, and 'cuda' to project()",
    do.AddDeviceLink: (
        "Meson has no device-link step, so let nvcc link {target}. Give it:\n"
        "  link_language: 'cuda', link_args: [{quoted_arch}]"
    ),
    do.AddInput: "add {input} to the link_with or link_args of {target}",
    do.SetArchitectures: "add {quoted_arch} to the {arguments} of {target}",
    do.AddFlag: "add {quoted_flag} to the {arguments} of {target}",
    do.DropFlag: "take {quoted_flag} out of the {arguments} of {target}",
    do.MakeStatic: "build {target} with static_library()",
}

BY_SYSTEM: dict[BuildSystem, Phrases] = {BuildSystem.CMAKE: _CMAKE, BuildSystem.MESON: _MESON}
"""Any other system gets the cause's own words for it, or else the plain ones."""
