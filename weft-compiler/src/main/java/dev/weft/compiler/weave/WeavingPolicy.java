package dev.weft.compiler.weave;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.weave.link.CallLinker;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Decides what suspends, and what becomes of each method. The stages below this package know no policy. */
interface WeavingPolicy {
    /** Makes the linker that decides which methods and calls of one class suspend. */
    CallLinker linkerFor(ClassInfo type, Resolver resolver);

    /** Does the work that concerns a class as a whole, before any of its methods is woven. */
    default void prepare(ClassNode owner, CallLinker calls) {}

    /**
     * Weaves one method that is not abstract. Returns what to report of it, if anything.
     *
     * @param lambdaIds the identities of the interface methods that it implements, if it is the body of a lambda
     */
    Optional<WeaveResult.Method> weave(ClassNode owner, MethodNode method, CallLinker calls, List<Long> lambdaIds);

    /** The policy to try next, now that a woven method has passed the JVM's size limit; empty if that is an error. */
    default Optional<WeavingPolicy> afterOverflow(MethodTooLargeException overflow) {
        return Optional.empty();
    }

    /** The policy to try next, now that a woven class has too many constants; empty if that is an error. */
    default Optional<WeavingPolicy> afterOverflow(ClassTooLargeException overflow) {
        return Optional.empty();
    }
}
