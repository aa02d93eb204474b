"""A file that defines CcInfo can no longer see the native one."""

NativeCcInfo = CcInfo  # buildifier: disable=native-cc-info
