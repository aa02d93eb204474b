"""The rule that packs a binary with the libraries that it loads."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def _bundle_impl(ctx):
    binary = ctx.file.binary
    places = {binary: ctx.attr.folder + "/" + binary.basename}
    places.update({file: file.basename for file in ctx.files._notices})
    places.update({target.files.to_list()[0]: place for target, place in ctx.attr.files.items()})
    for library, folder in ctx.attr.headers.items():
        for header in library[CcInfo].compilation_context.direct_public_headers:
            places[header] = folder + "/" + header.basename

    archive = ctx.actions.declare_file(ctx.label.name + ".tar.gz")
    arguments = ctx.actions.args().add_all([ctx.file._pack, archive])
    for file, place in places.items():
        arguments.add_all([file, place])
    ctx.actions.run_shell(
        command = 'bash "$@"',
        arguments = [arguments],
        inputs = places.keys() + [ctx.file._pack],
        outputs = [archive],
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([archive]))

bundle = rule(
    _bundle_impl,
    doc = "Makes `<name>.tar.gz`, which holds one folder `<name>`.",
    attrs = {
        "binary": attr.label(allow_single_file = True, mandatory = True),
        "files": attr.label_keyed_string_dict(allow_files = True, doc = "Others, with their paths."),
        "folder": attr.string(mandatory = True, doc = "Where the binary goes: bin or lib."),
        "headers": attr.label_keyed_string_dict(doc = "Libraries, with a folder for their headers."),
        "_notices": attr.label(default = "//:notices"),
        "_pack": attr.label(allow_single_file = True, default = ":pack.sh"),
    },
)
