package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Uncaught;
import dev.weft.runtime.Strand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The rules for exceptions that pass from one coroutine to another. */
public final class Failures {
    private Failures() {}

    /** Leaves an unchecked exception as it is, and puts a checked one in a {@link CompletionException}. */
    public static Throwable wrap(Throwable failure) {
        return isChecked(failure) ? new CompletionException(failure) : failure;
    }

    private static boolean isChecked(Throwable failure) {
        return !(failure instanceof RuntimeException || failure instanceof Error);
    }

    public static RuntimeException propagate(Throwable failure) {
        throw Strand.<RuntimeException>rethrow(wrap(failure));
    }

    /** Throws the cause if it is of the type that the caller declared, and otherwise returns the wrapper. */
    public static <X extends Exception> CompletionException unwrap(CompletionException wrapper, Class<X> checked)
            throws X {
        Throwable cause = wrapper.getCause();
        if (cause != null && checked.isInstance(cause)) {
            List<Throwable> all = new ArrayList<>(List.of(cause));
            Collections.addAll(all, wrapper.getSuppressed());
            synchronized (cause) { // All who await one task share it.
                throw checked.cast(combine(all));
            }
        }
        return wrapper;
    }

    /** Returns the first of two failures, with the second attached to it as suppressed. */
    public static Throwable merge(@Nullable Throwable first, Throwable second) {
        return first == null ? second : combine(List.of(first, second));
    }

    /** Returns the first failure, with each of the others attached once, however often it was rethrown. */
    public static Throwable combine(List<Throwable> failures) {
        Throwable first = failures.get(0);
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.add(original(first));
        Arrays.stream(first.getSuppressed()).map(Failures::original).forEach(seen::add);
        List<Throwable> others = new ArrayList<>();
        for (Throwable failure : failures) {
            if (seen.add(original(failure))) {
                others.add(failure);
            } else if (failure != first && failure != original(failure)) {
                // A second wrapper adds nothing but what was suppressed on it.
                Arrays.stream(failure.getSuppressed())
                        .filter(each -> seen.add(original(each)))
                        .forEach(others::add);
            }
        }
        others.forEach(first::addSuppressed);
        if (first.getSuppressed().length == 0) {
            // It does not take suppressed exceptions; the JVM's own errors may not.
            others.forEach(Uncaught::report);
        }
        return first;
    }

    private static Throwable original(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** What is left to report once a {@link Cancelled} has been absorbed; any other failure is left whole. */
    public static @Nullable Throwable absorb(@Nullable Throwable failure) {
        if (!(failure instanceof Cancelled)) {
            return failure;
        }
        Throwable left = null;
        for (Throwable suppressed : failure.getSuppressed()) {
            Throwable real = absorb(suppressed);
            if (real != null) {
                left = merge(left, real);
            }
        }
        return left;
    }
}
