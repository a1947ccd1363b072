package dev.weft.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the JVM's stack trace of an exception into the program's. Where the JVM saw the driver loop, the program has a
 * chain of suspended callers; and the stubs that the compiler added are no part of it.
 *
 * <p>A mended trace no longer shows its strand's driver, which is how mending it again comes to change nothing.
 */
public final class Traces {
    /** As many elements as the JVM itself records. */
    public static final int MAX_DEPTH = 1024;

    private static final int MAX_CAUSES = 8;
    private static final String STRAND = Strand.class.getName();

    private static final Set<String> PLUMBING =
            Set.of("dev.weft.Regions", "dev.weft.Hops", "dev.weft.Bodies", "dev.weft.test.Trial", "dev.weft.test.Simulation$Options");

    private Traces() {}

    /** The frames from {@code innermost} outwards, as a stack trace. */
    public static List<StackTraceElement> of(@Nullable Frame innermost) {
        List<StackTraceElement> trace = new ArrayList<>();
        for (Frame frame = innermost; frame != null && trace.size() < MAX_DEPTH; frame = frame.caller) {
            if (!frame.code.name().contains(Linker.MARK)) {
                trace.add(frame.toStackTraceElement());
            }
        }
        return trace;
    }

    /** Whether an element is the program's own, and not the compiler's or part of how Weft runs a body. */
    public static boolean isShown(StackTraceElement element) {
        return !element.getMethodName().contains(Linker.MARK) && !PLUMBING.contains(element.getClassName());
    }

    /** Mends an exception, and its causes, that arose in the current run of {@code strand}. */
    static void mend(Throwable thrown, Strand strand) {
        if (strand instanceof PlainStrand || (strand instanceof DeepStrand deep && !deep.isUnmended(thrown))) {
            return;
        }
        try {
            Throwable each = thrown;
            for (int i = 0; each != null && i < MAX_CAUSES && mendOne(each, strand); i++) {
                each = each.getCause();
            }
        } catch (VirtualMachineError exhausted) {
            // The exception matters more than its trace.
        }
    }

    private static boolean mendOne(Throwable thrown, Strand strand) {
        List<StackTraceElement> trace = Arrays.asList(thrown.getStackTrace());
        int driver = 0;
        while (driver < trace.size() && !isDriver(trace.get(driver))) {
            driver++;
        }
        if (driver == 0 || driver == trace.size() || !isDriverOf(strand, trace, driver)) {
            return false;
        }
        Frame running = strand.top;
        // Just above the driver is its way into the program: Strand.start, or the method that resumes a frame.
        List<StackTraceElement> mended = withoutStubs(trace.subList(0, driver - 1));
        if (running != null) {
            mended.addAll(of(running.caller));
        }
        if (strand.isCalledByResumer()) {
            int resumer = driver + 1;
            while (resumer < trace.size() && isOf(strand, trace.get(resumer))) {
                resumer++;
            }
            mended.addAll(trace.subList(resumer, trace.size()));
        }
        thrown.setStackTrace(mended.toArray(StackTraceElement[]::new));
        return true;
    }

    /** Whether the first driver in a trace is this run's, and not that of an outer strand or of an earlier run. */
    private static boolean isDriverOf(Strand strand, List<StackTraceElement> trace, int driver) {
        Frame running = strand.top;
        StackTraceElement entry = trace.get(driver - 1);
        boolean sameEntry = running == null
                ? entry.getMethodName().equals("start")
                : entry.getMethodName().equals(running.code.resumerName)
                        && entry.getClassName().equals(running.code.owner().getName());
        return sameEntry
                && (!strand.isCalledByResumer()
                        || countDrivers(trace) >= countDrivers(Arrays.asList(new Throwable().getStackTrace())));
    }

    private static long countDrivers(List<StackTraceElement> trace) {
        return trace.stream().filter(Traces::isDriver).count();
    }

    private static boolean isDriver(StackTraceElement element) {
        return element.getClassName().equals(STRAND)
                && (element.getMethodName().equals("proceed")
                        || element.getMethodName().equals("begin"));
    }

    private static boolean isOf(Strand strand, StackTraceElement element) {
        for (Class<?> type = strand.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(element.getClassName())) {
                return true;
            }
        }
        return false;
    }

    private static List<StackTraceElement> withoutStubs(List<StackTraceElement> trace) {
        List<StackTraceElement> kept = new ArrayList<>();
        StackTraceElement callee = null;
        for (StackTraceElement element : trace) {
            boolean isStub = callee != null
                    && element.getLineNumber() < 0
                    && callee.getLineNumber() >= 0
                    && element.getMethodName().equals(callee.getMethodName())
                    && element.getClassName().equals(callee.getClassName());
            if (!isStub && !element.getMethodName().contains(Linker.MARK)) {
                kept.add(element);
                callee = element;
            }
        }
        return kept;
    }
}
