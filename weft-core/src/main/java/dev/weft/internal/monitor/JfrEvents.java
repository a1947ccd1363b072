package dev.weft.internal.monitor;

import dev.weft.Cancelled;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.task.TaskHooks;
import dev.weft.internal.task.TaskJob;
import dev.weft.runtime.Traces;
import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** Weft's events for Flight Recorder. Tasks report here only while a recording is running. */
@SuppressWarnings("UnusedVariable") // The recorder reads the events' fields.
final class JfrEvents implements TaskHooks.Recorder {
    @Category("Weft")
    @Enabled(false)
    @StackTrace(false)
    private abstract static class TaskEvent extends Event {
        @Label("Task Id")
        @Description("The hash code by which dumps refer to a task that has no name")
        int taskId;

        @Label("Task Name")
        @Nullable
        String taskName;

        final void commit(TaskJob<?> task) {
            taskId = task.hashCode();
            taskName = task.name;
            commit();
        }
    }

    @Name("dev.weft.TaskStart")
    @Label("Task Start")
    private static final class Start extends TaskEvent {}

    @Name("dev.weft.TaskEnd")
    @Label("Task End")
    private static final class End extends TaskEvent {
        @Label("Outcome")
        @Description("completed, cancelled, or the class of the exception")
        @Nullable
        String outcome;
    }

    @Name("dev.weft.LongTurn")
    @Label("Long Turn")
    @Description("A task kept its thread from one suspension to the next for this long")
    @Threshold("20 ms")
    private static final class LongTurn extends TaskEvent {
        @Label("Resumed At")
        @Description("Null if this was its first turn")
        @Nullable
        String resumedAt;

        @Label("Suspended At")
        @Description("Null if this was its last turn")
        @Nullable
        String suspendedAt;
    }

    private static final FlightRecorderListener LISTENER = new FlightRecorderListener() {
        @Override
        public void recorderInitialized(FlightRecorder recorder) {
            List.of(Start.class, End.class, LongTurn.class).forEach(FlightRecorder::register);
            update(recorder);
        }

        @Override
        public void recordingStateChanged(Recording changed) {
            update(FlightRecorder.getFlightRecorder());
        }
    };

    private JfrEvents() {}

    /** This does not start the recorder. */
    static void listen() {
        FlightRecorder.addListener(LISTENER);
    }

    static void stopListening() {
        FlightRecorder.removeListener(LISTENER);
        TaskHooks.recorder = null;
    }

    /** The recorder may hold its lock as it calls, so this takes none; it looks again in case it wrote over a newer answer. */
    private static void update(FlightRecorder recorder) {
        for (boolean running = isRunning(recorder);
                running != (TaskHooks.recorder != null);
                running = isRunning(recorder)) {
            TaskHooks.recorder = running ? new JfrEvents() : null;
        }
    }

    private static boolean isRunning(FlightRecorder recorder) {
        return recorder.getRecordings().stream().anyMatch(each -> each.getState() == RecordingState.RUNNING);
    }

    @Override
    public void takeTurn(TaskJob<?> task) {
        if (!task.begun) {
            Start start = new Start();
            if (start.shouldCommit()) {
                start.commit(task);
            }
        }
        LongTurn turn = new LongTurn();
        if (!turn.isEnabled()) {
            task.takeTurn(ThreadState.current());
            return;
        }
        StackTraceElement from = placeOf(task);
        turn.begin();
        task.takeTurn(ThreadState.current());
        turn.end();
        if (turn.shouldCommit()) {
            // Another thread may have the task by now, which at worst makes this a later place.
            StackTraceElement to = placeOf(task);
            turn.resumedAt = from == null ? null : from.toString();
            turn.suspendedAt = to == null ? null : to.toString();
            turn.commit(task);
        }
    }

    private static @Nullable StackTraceElement placeOf(TaskJob<?> task) {
        for (var frame = task.top(); frame != null; frame = frame.caller()) {
            StackTraceElement element = frame.toStackTraceElement();
            if (Traces.isShown(element)) {
                return element;
            }
        }
        return null;
    }

    @Override
    public void ended(TaskJob<?> task, @Nullable Throwable failure) {
        End end = new End();
        if (end.shouldCommit()) {
            end.outcome = failure == null
                    ? "completed"
                    : failure instanceof Cancelled
                            ? "cancelled"
                            : failure.getClass().getName();
            end.commit(task);
        }
    }
}
