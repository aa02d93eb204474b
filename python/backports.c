// What the C++ runtime of manylinux_2_28 lacks, made of what it has.
// python/vendoring.py points the wheel's binaries at these functions.

void ThrowBadLength(void) __asm__("__cxa_throw_bad_array_new_length");
void CopyExceptionPtr(void* to, const void* from) __asm__(
    "_ZNSt15__exception_ptr13exception_ptrC1ERKS0_");
void DestroyExceptionPtr(void* pointer) __asm__(
    "_ZNSt15__exception_ptr13exception_ptrD1Ev");
void CopyRuntimeError(void* to,
                      const void* from) __asm__("_ZNSt13runtime_errorC2ERKS_");

void pluck_bad_length(void) { ThrowBadLength(); }

// A copy that is never destroyed adds a reference.
void pluck_add_reference(const void* pointer) {
  void* copy;
  CopyExceptionPtr((void*)&copy, pointer);
}

void pluck_release(void* pointer) { DestroyExceptionPtr(pointer); }

void pluck_move_error(void* to, const void* from) {
  CopyRuntimeError(to, from);
}

#if defined(__x86_64__) && defined(__FLT16_MAX__)
// The conversion is linked into this library.
double pluck_widen(_Float16 half) { return half; }
#endif
