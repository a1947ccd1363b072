package dev.weft.runtime;

import java.lang.StackWalker.StackFrame;

/**
 * The version of the contract between woven code and this package. Only classes that were woven for the current version
 * run; the first call into any other fails, before any of its code has run.
 *
 * <p>Calls between woven methods make no check. The version is part of each gateway's name and each method's identity, so
 * a caller finds no gateway in a class of another version, and no stub there claims its strand. The call then takes the
 * path of a plain caller, on which the stub passes its version to the constructor of a new strand. That version is a
 * constant, so the JIT removes the comparison.
 *
 * <p>Raise the version, here and in the compiler's {@code Abi}, if classes woven by the last release would no longer work.
 * What an older stub uses before it reaches the check must stay, so that it gets this far.
 */
public final class AbiVersion {
    /** The version that this runtime implements. */
    public static final int CURRENT = 1;

    /** Release 0.1.0 passed no version. Its classes are known by the constructors and the bootstrap method they call. */
    static final int UNVERSIONED = 0;

    private AbiVersion() {}

    /** Throws {@link IncompatibleClassChangeError} unless the calling class was woven for the current version. */
    public static void require(int version) {
        if (version != CURRENT) {
            throw mismatch(wovenCaller(), version);
        }
    }

    static IncompatibleClassChangeError mismatch(String className, int version) {
        String theirs = version == UNVERSIONED ? "by weft-compiler 0.1.0" : "for Weft's ABI " + version;
        return new IncompatibleClassChangeError(
                className + " was woven " + theirs + ", but this weft-core needs ABI " + CURRENT
                        + ". Rebuild it from clean sources with the weft-compiler of the same release as weft-core, or use a release of it that was built so");
    }

    private static String wovenCaller() {
        String runtime = AbiVersion.class.getPackageName() + ".";
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackFrame::getClassName)
                        .filter(name -> !name.startsWith(runtime))
                        .findFirst())
                .orElseThrow();
    }
}
