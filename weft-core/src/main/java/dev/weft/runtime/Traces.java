package dev.weft.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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

    /** How many exceptions one mending looks at, counting causes and suppressed ones, which may form a cycle. */
    private static final int MAX_RELATED = 32;

    private static final String BOUNDARY = "<async>";
    private static final String STRAND = Strand.class.getName();

    private static final Set<String> PLUMBING = Set.of(
            "dev.weft.internal.task.Regions",
            "dev.weft.internal.task.DispatcherSwitch",
            "dev.weft.internal.util.Bodies",
            "dev.weft.internal.generator.GeneratorStepper",
            "dev.weft.Generator$Driver",
            "dev.weft.IntGenerator$Driver",
            "dev.weft.LongGenerator$Driver",
            "dev.weft.DoubleGenerator$Driver",
            "dev.weft.internal.job.AsyncTraces",
            "dev.weft.test.internal.engine.SeedRun",
            "dev.weft.test.SimulatedMethod",
            "dev.weft.test.Simulation$Options");

    private Traces() {}

    /** The frames from {@code innermost} outwards, as a stack trace. */
    public static List<StackTraceElement> of(@Nullable Frame innermost) {
        List<StackTraceElement> trace = new ArrayList<>();
        for (Frame frame = innermost; frame != null && trace.size() < MAX_DEPTH; frame = frame.caller) {
            StackTraceElement element = frame.code.shownElement(frame.point);
            if (element != null) {
                trace.add(element);
            }
        }
        return trace;
    }

    /** Whether an element is the program's own, and not the compiler's or part of how Weft runs a body. */
    public static boolean isShown(StackTraceElement element) {
        String type = element.getClassName();
        String method = element.getMethodName();
        boolean isAdapter = type.equals("dev.weft.Weft") && method.startsWith("lambda$");
        return !isAdapter && !method.contains(Linker.MARK) && !PLUMBING.contains(type);
    }

    /** The program's stack at this call, which {@code strand} is running; with null, just the thread's. */
    public static List<StackTraceElement> here(@Nullable Strand strand) {
        Throwable probe = new Throwable();
        if (strand != null) {
            mendOne(probe, strand, strand.top);
        }
        return tidy(Arrays.asList(probe.getStackTrace()));
    }

    /** Stands between the stacks of two parties to an exception, as in {@code <async>.awaitedBy(task "reader")}. */
    public static StackTraceElement boundary(String relation, Object party) {
        return new StackTraceElement(BOUNDARY, relation, party.toString(), -1);
    }

    public static boolean isBoundary(StackTraceElement element) {
        return element.getClassName().equals(BOUNDARY);
    }

    /** The part of a trace above the first driver loop; all of it if there is none. */
    public static List<StackTraceElement> aboveDriver(List<StackTraceElement> trace) {
        int driver = indexOfDriver(trace);
        // Just above the driver is its way into the program: Strand.start, or the method that resumes a frame.
        return driver < 0 ? trace : trace.subList(0, driver - 1);
    }

    /**
     * Mends an exception that arose in the current run of {@code strand}, and those that it carries.
     *
     * @param running the frame that the driver had resumed then; null in the first run
     */
    static void mend(Throwable thrown, Strand strand, @Nullable Frame running) {
        if (strand instanceof PlainStrand || (strand instanceof DeepStrand deep && !deep.isUnmended(thrown))) {
            return;
        }
        List<StackTraceElement> trace = Arrays.asList(thrown.getStackTrace());
        boolean mended = indexOfDriver(trace) >= 0
                && (mendOne(thrown, trace, strand, running) || mendStray(thrown, trace, strand, running));
        if (mended || thrown.getCause() != null) {
            mendRelated(thrown, strand, running);
        }
    }

    private static void mendRelated(Throwable thrown, Strand strand, @Nullable Frame running) {
        List<Throwable> related = new ArrayList<>(List.of(thrown));
        for (int i = 0; i < related.size() && i < MAX_RELATED; i++) {
            Throwable each = related.get(i);
            if (i == 0 || mendOne(each, strand, running)) {
                Throwable cause = each.getCause();
                if (cause != null) {
                    related.add(cause);
                }
                Collections.addAll(related, each.getSuppressed());
            }
        }
    }

    private static boolean mendOne(Throwable thrown, Strand strand, @Nullable Frame running) {
        return mendOne(thrown, Arrays.asList(thrown.getStackTrace()), strand, running);
    }

    private static boolean mendOne(
            Throwable thrown, List<StackTraceElement> trace, Strand strand, @Nullable Frame running) {
        int driver = indexOfDriver(trace);
        if (driver < 0 || !isDriverOf(strand, running, trace, driver)) {
            return false;
        }
        List<StackTraceElement> mended = tidy(aboveDriver(trace));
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

    /**
     * Mends an exception that a task throws, but that was made under another frame: before a suspension, by a callee that
     * has returned it, or by another task. Nothing recorded that frame's callers, so the thrower's take their place.
     */
    private static boolean mendStray(
            Throwable thrown, List<StackTraceElement> trace, Strand strand, @Nullable Frame running) {
        if (strand.isCalledByResumer() || countDrivers(trace) > 1) {
            return false;
        }
        List<StackTraceElement> mended = tidy(aboveDriver(trace));
        mended.add(boundary("thrownBy", strand));
        mended.addAll(of(running));
        thrown.setStackTrace(mended.toArray(StackTraceElement[]::new));
        return true;
    }

    private static int indexOfDriver(List<StackTraceElement> trace) {
        for (int i = 0; i < trace.size(); i++) {
            if (isDriver(trace.get(i))) {
                return i == 0 ? -1 : i;
            }
        }
        return -1;
    }

    /** Whether the first driver in a trace is this run's, and not that of an outer strand or of an earlier run. */
    private static boolean isDriverOf(
            Strand strand, @Nullable Frame running, List<StackTraceElement> trace, int driver) {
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
                && (element.getMethodName().equals("reenter")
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

    /** A copy without stubs and plumbing, unless plumbing is where the exception was made. */
    public static List<StackTraceElement> tidy(List<StackTraceElement> trace) {
        List<StackTraceElement> kept = new ArrayList<>();
        StackTraceElement callee = null;
        for (StackTraceElement element : trace) {
            boolean isStub = callee != null
                    && element.getLineNumber() < 0
                    && callee.getLineNumber() >= 0
                    && element.getMethodName().equals(callee.getMethodName())
                    && element.getClassName().equals(callee.getClassName());
            boolean isOrigin = kept.isEmpty() && !element.getMethodName().contains(Linker.MARK);
            if (!isStub && (isOrigin || isShown(element))) {
                kept.add(element);
                callee = element;
            }
        }
        return kept;
    }
}
