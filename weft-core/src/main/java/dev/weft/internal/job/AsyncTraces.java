package dev.weft.internal.job;

import dev.weft.Awaitable;
import dev.weft.BlockingSupplier;
import dev.weft.Cancelled;
import dev.weft.runtime.Strand;
import dev.weft.runtime.Traces;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds the waiting side to the trace of an exception that ends a wait. The exception keeps its identity, so when many wait
 * for one failure they all write to one trace: each different stack is added once, under the exception's monitor, until
 * the trace is full. None of this runs unless something is thrown, and each method returns the exception.
 */
public final class AsyncTraces {
    private static final int MAX_BOUNDARIES = 16;
    private static final int MAX_CAUSES = 8;
    private static final String PACKAGE = Cancelled.class.getPackageName() + ".";
    private static final String INTERNAL = PACKAGE + "internal.";
    private static final String RUNTIME = Strand.class.getPackageName() + ".";

    private record Place(String type, String method, int line) {}

    private AsyncTraces() {}

    /** A wait that was resumed has thrown. If the exception was made for this waiter, its stack is the waiter's own. */
    static Throwable resumed(Throwable thrown, Parking job) {
        if (thrown instanceof Cancelled) {
            return thrown;
        }
        try {
            Throwable each = thrown;
            for (int i = 0; each != null && i < MAX_CAUSES && adopt(each, job); i++) {
                each = each.getCause();
            }
            if (each != null && (each == thrown || thrown instanceof CompletionException)) {
                append(each, job, () -> resumedStackOf(job));
            }
        } catch (RuntimeException | VirtualMachineError overriddenOrExhausted) {
            // The exception matters more than its trace.
        }
        return thrown;
    }

    /** The job is about to throw a failure that may have arisen elsewhere. */
    public static Throwable awaited(Throwable failure, Job job) {
        return awaited(failure, job, () -> stackOf(job));
    }

    public static Throwable awaitedByThread(Throwable failure) {
        return awaited(
                failure, "thread \"" + Thread.currentThread().getName() + "\"", () -> fromProgram(Traces.here(null)));
    }

    /** Runs plain code for a job that waits. In a trace, the job's stack then replaces this frame and those below it. */
    public static <T extends @Nullable Object> T runForWaiter(BlockingSupplier<T, ?> body) throws Throwable {
        return body.get();
    }

    /** The value of an awaitable that was ready. */
    public static <T extends @Nullable Object> T onResume(Awaitable<T> awaitable, Job job) {
        try {
            return awaitable.onResume();
        } catch (Throwable thrown) {
            Strand.caught(thrown, job);
            throw Strand.<RuntimeException>rethrow(awaited(thrown, job));
        }
    }

    private static Throwable awaited(Throwable failure, Object waiter, Supplier<List<StackTraceElement>> stack) {
        try {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
            append(cause != null ? cause : failure, waiter, stack);
            if (cause != null) {
                append(failure, waiter, stack);
            }
        } catch (RuntimeException | VirtualMachineError overriddenOrExhausted) {
            // The exception matters more than its trace.
        }
        return failure;
    }

    /**
     * If the exception was made by code that ran for the waiter, replaces the frames below that code with the waiter's
     * stack, and returns true.
     */
    private static boolean adopt(Throwable thrown, Parking job) {
        List<StackTraceElement> trace = Traces.aboveDriver(Arrays.asList(thrown.getStackTrace()));
        int end = indexOfProxy(trace);
        if (end < 0) {
            return false;
        }
        while (end > 0 && isWefts(trace.get(end - 1))) {
            end--;
        }
        List<StackTraceElement> mended = Traces.tidy(trace.subList(0, end));
        mended.addAll(resumedStackOf(job));
        thrown.setStackTrace(mended.toArray(StackTraceElement[]::new));
        return true;
    }

    private static int indexOfProxy(List<StackTraceElement> trace) {
        for (int i = 0; i < trace.size(); i++) {
            if (is(trace.get(i), Parking.class, "collect") || is(trace.get(i), AsyncTraces.class, "runForWaiter")) {
                return i;
            }
        }
        return -1;
    }

    private static void append(Throwable failure, Object waiter, Supplier<List<StackTraceElement>> waiterStack) {
        synchronized (failure) {
            List<StackTraceElement> trace = Arrays.asList(failure.getStackTrace());
            if (trace.isEmpty()
                    || trace.size() >= Traces.MAX_DEPTH
                    || trace.stream().filter(Traces::isBoundary).count() >= MAX_BOUNDARIES) {
                return;
            }
            // One that was handed over and never thrown, as to completeExceptionally, still shows its maker's driver.
            List<StackTraceElement> joined = new ArrayList<>(Traces.tidy(Traces.aboveDriver(trace)));
            List<StackTraceElement> stack = waiterStack.get();
            if (Collections.indexOfSubList(places(joined), places(stack)) < 0) {
                joined.add(Traces.boundary("awaitedBy", waiter));
                joined.addAll(stack);
            }
            failure.setStackTrace(joined.stream().limit(Traces.MAX_DEPTH).toArray(StackTraceElement[]::new));
        }
    }

    /**
     * Reduces a trace to what two captures of one stack have in common. It drops Weft's own frames and the names of
     * class loaders, since both depend on which frames have been suspended.
     */
    private static List<Place> places(List<StackTraceElement> trace) {
        return trace.stream()
                .filter(element -> !isWefts(element))
                .map(element -> new Place(element.getClassName(), element.getMethodName(), element.getLineNumber()))
                .toList();
    }

    private static List<StackTraceElement> resumedStackOf(Parking job) {
        if (job instanceof ThreadJob) {
            return fromProgram(Traces.here(null));
        }
        return fromProgram(((Job) job).keptThread() != null ? Traces.here(job) : Traces.of(job.top()));
    }

    /** The job may be running, or collecting the result of a wait. */
    private static List<StackTraceElement> stackOf(Job job) {
        List<StackTraceElement> stack = Traces.here(job instanceof ThreadJob ? null : job);
        boolean collecting =
                indexOfProxy(stack.stream().takeWhile(AsyncTraces::isWefts).toList()) >= 0;
        return collecting ? resumedStackOf(job) : fromProgram(stack);
    }

    private static List<StackTraceElement> fromProgram(List<StackTraceElement> stack) {
        return stack.stream().dropWhile(AsyncTraces::isWefts).toList();
    }

    private static boolean is(StackTraceElement element, Class<?> type, String method) {
        return element.getClassName().equals(type.getName())
                && element.getMethodName().equals(method);
    }

    private static boolean isWefts(StackTraceElement element) {
        String name = element.getClassName();
        return name.startsWith(PACKAGE)
                && (name.indexOf('.', PACKAGE.length()) < 0 || name.startsWith(INTERNAL) || name.startsWith(RUNTIME));
    }
}
