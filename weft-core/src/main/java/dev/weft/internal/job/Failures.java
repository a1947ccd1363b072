package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Uncaught;
import dev.weft.runtime.Strand;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The rules for exceptions that pass from one coroutine to another. */
public final class Failures {
    private static final int MAX_CAUSES = 16;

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
            throw checked.cast(combine(all));
        }
        return wrapper;
    }

    /** Returns the first of two failures, with the second attached to it as suppressed. */
    public static Throwable merge(@Nullable Throwable first, Throwable second) {
        return first == null ? second : combine(List.of(first, second));
    }

    /**
     * Returns the first failure, with each of the others attached once, however often it was rethrown. It is
     * synchronized because all who await one task share its failure.
     */
    public static synchronized Throwable combine(List<Throwable> failures) {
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
        others.forEach(other -> attach(first, other));
        return first;
    }

    private static synchronized void attach(Throwable first, Throwable second) {
        first.addSuppressed(withoutLinksTo(first, second, Collections.newSetFromMap(new IdentityHashMap<>())));
        if (first.getSuppressed().length == 0) {
            // It does not take suppressed exceptions; the JVM's own errors may not.
            Uncaught.report(second);
        }
    }

    /**
     * Returns a failure that can be attached to {@code first} without making a cycle. That is the failure itself, unless
     * it has {@code first} among its causes or suppressed exceptions, as when a task wraps what it has awaited.
     */
    private static Throwable withoutLinksTo(Throwable first, Throwable failure, Set<Throwable> copied) {
        if (!leadsTo(failure, first)) {
            return failure;
        }
        copied.add(first);
        copied.add(failure);
        Throwable cause = failure.getCause();
        Throwable copy = new Consequence(
                failure, cause == null || copied.contains(cause) ? null : withoutLinksTo(first, cause, copied));
        for (Throwable suppressed : failure.getSuppressed()) {
            if (!copied.contains(suppressed)) {
                copy.addSuppressed(withoutLinksTo(first, suppressed, copied));
            }
        }
        return copy;
    }

    /** Has the text and stack trace of an exception that leads to the one that this is attached to. */
    private static final class Consequence extends RuntimeException {
        private static final long serialVersionUID = 1;

        Consequence(Throwable original, @Nullable Throwable cause) {
            super(original.toString(), cause);
            setStackTrace(original.getStackTrace());
        }
    }

    private static boolean leadsTo(Throwable from, Throwable target) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Throwable> pending = new ArrayDeque<>(List.of(from));
        for (Throwable each = pending.poll(); each != null && each != target; each = pending.poll()) {
            if (seen.add(each)) {
                Collections.addAll(pending, each.getSuppressed());
                if (each.getCause() != null) {
                    pending.add(each.getCause());
                }
            }
            if (pending.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the {@link Cancelled} that reflection has wrapped, or else the exception itself. {@code Method.invoke} wraps
     * even errors, and its callers wrap the result again, but the job is unwinding all the same.
     */
    public static Throwable unveil(Throwable thrown) {
        Throwable each = thrown;
        for (int i = 0; each != null && i < MAX_CAUSES; i++, each = each.getCause()) {
            if (each instanceof InvocationTargetException && each.getCause() instanceof Cancelled cancelled) {
                for (Throwable wrapper = thrown; wrapper != null && wrapper != cancelled; wrapper = wrapper.getCause()) {
                    for (Throwable suppressed : wrapper.getSuppressed()) {
                        merge(cancelled, suppressed);
                    }
                }
                return cancelled;
            }
        }
        return thrown;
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
