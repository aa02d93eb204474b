"""Links to the libraries of a pinned environment. Each stand-in gets a copy of this."""

load(":environment.bzl", "PREFIX")

def link_to(libraries):
    return [
        "-L{}/lib".format(PREFIX),
        "-Wl,-rpath,{}/lib".format(PREFIX),
        "-Wl,--push-state,--as-needed",
    ] + ["-l" + name for name in libraries] + ["-Wl,--pop-state"]
