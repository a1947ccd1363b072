package dev.weft.runtime.failure;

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

/**
 * Attaches exceptions to one another as suppressed, each once and never in a cycle. Loggers and serialisers walk causes and
 * suppressed exceptions, and many of them overflow the stack on a cycle.
 */
public final class Suppression {
    /** Tasks share exceptions, so two threads could otherwise each add one half of a cycle. */
    private static final Object LOCK = new Object();

    /** Stands for an exception that leads back to the one that it is suppressed on. It has its text and stack trace. */
    private static final class Copy extends Exception {
        private static final long serialVersionUID = 1;

        /** Null after serialisation, since writing it would bring the cycle back. */
        final transient @Nullable Throwable original;

        Copy(Throwable original) {
            super(original.toString());
            this.original = original;
            setStackTrace(original.getStackTrace());
        }

        @Override
        @SuppressWarnings(
                "OverrideThrowableToString") // It is to be printed as the original, without this class's name.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    private Suppression() {}

    /**
     * Attaches each of {@code others} that {@code first} does not yet have. An exception and a {@link CompletionException}
     * around it count as one.
     *
     * @return those that {@code first} refused, because it was made with suppression disabled
     */
    public static List<Throwable> attach(Throwable first, List<Throwable> others) {
        synchronized (LOCK) {
            List<Throwable> added = notYetOn(first, others);
            for (Throwable other : added) {
                first.addSuppressed(withoutPathTo(first, other, identitySet(first, other)));
            }
            return first.getSuppressed().length == 0 ? added : List.of();
        }
    }

    /**
     * Woven code calls this when a cancellation cuts short the clean-up after another exception. Whoever absorbs the
     * cancellation reports what is suppressed on it. Returns the cancellation.
     */
    public static Throwable keepOn(Throwable cancelled, Throwable passing) {
        if (passing.getClass() != cancelled.getClass() || passing.getSuppressed().length > 0) {
            attach(cancelled, List.of(passing));
        }
        return cancelled;
    }

    private static List<Throwable> notYetOn(Throwable first, List<Throwable> others) {
        Set<Throwable> seen = identitySet(identity(first));
        Arrays.stream(first.getSuppressed()).map(Suppression::identity).forEach(seen::add);
        List<Throwable> missing = new ArrayList<>();
        for (Throwable other : others) {
            if (seen.add(identity(other))) {
                missing.add(other);
            } else if (other != first && other != identity(other)) {
                // A second wrapper adds nothing but what was suppressed on it.
                Arrays.stream(other.getSuppressed())
                        .filter(each -> seen.add(identity(each)))
                        .forEach(missing::add);
            }
        }
        return missing;
    }

    private static Throwable identity(Throwable thrown) {
        Throwable original = thrown instanceof Copy copy && copy.original != null ? copy.original : thrown;
        Throwable cause = original instanceof CompletionException ? original.getCause() : null;
        return cause != null ? cause : original;
    }

    /** Returns {@code from}, or if it leads to {@code target}, a copy that has all its relatives but that one. */
    private static Throwable withoutPathTo(Throwable target, Throwable from, Set<Throwable> copied) {
        if (!leadsTo(target, from)) {
            return from;
        }
        Copy copy = new Copy(from);
        Throwable cause = from.getCause();
        if (cause != null && copied.add(cause)) {
            copy.initCause(withoutPathTo(target, cause, copied));
        }
        for (Throwable suppressed : from.getSuppressed()) {
            if (copied.add(suppressed)) {
                copy.addSuppressed(withoutPathTo(target, suppressed, copied));
            }
        }
        return copy;
    }

    private static boolean leadsTo(Throwable target, Throwable from) {
        Set<Throwable> seen = identitySet(from);
        Deque<Throwable> work = new ArrayDeque<>(seen);
        while (!work.isEmpty() && !seen.contains(target)) {
            Throwable each = work.pop();
            Throwable cause = each.getCause();
            if (cause != null && seen.add(cause)) {
                work.push(cause);
            }
            Arrays.stream(each.getSuppressed()).filter(seen::add).forEach(work::push);
        }
        return seen.contains(target);
    }

    private static Set<Throwable> identitySet(Throwable... members) {
        Set<Throwable> set = Collections.newSetFromMap(new IdentityHashMap<>());
        Collections.addAll(set, members);
        return set;
    }
}
