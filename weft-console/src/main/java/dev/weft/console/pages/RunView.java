package dev.weft.console.pages;

import dev.weft.Blocking;
import dev.weft.console.pages.Words.Time;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.RunPage;
import dev.weft.durable.RunQuery;
import dev.weft.durable.RunReader;
import dev.weft.durable.SignalInfo;
import dev.weft.durable.SnapshotException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;

/**
 * All that is known of one run. Text is empty where there is nothing to show.
 *
 * @param query what names the run in the address of an action
 * @param damage why its checkpoint cannot be read
 * @param awaited the name of the signal that it is waiting for, if it waits for just one
 * @param wholeLink leads to this page with no list cut short, if one is
 */
@Blocking
record RunView(
        RunRow run,
        String query,
        String workflowLink,
        String parent,
        String parentLink,
        String explanation,
        String error,
        Buttons can,
        List<Value> data,
        String damage,
        List<Frame> stack,
        List<Signal> signals,
        String awaited,
        List<RunRow> runs,
        String childrenLink,
        List<Event> events,
        String wholeLink) {
    private static final int CHILDREN = 20;
    private static final int SHORT_LIST = 100;
    private static final Set<Status> FINAL = Set.of(Status.DONE, Status.CANCELLED, Status.TERMINATED);

    /** The actions that the run's status allows. */
    record Buttons(boolean signal, boolean retry, boolean cancel, boolean terminate, boolean restart) {
        static Buttons of(Status status) {
            boolean open = !FINAL.contains(status);
            boolean failed = status == Status.FAILED;
            return new Buttons(open, failed || status == Status.STUCK, open && !failed, open, !open || failed);
        }
    }

    record Value(String name, String text) {}

    record Frame(String method, String label, String call, List<RunInfo.Variable> variables) {}

    record Signal(String name, Time sent, String payload, String setAsideBy) {}

    record Event(Time time, String kind, String label, String place, String measures, String detail) {}

    static RunView read(RunReader reader, Parameters query) {
        String id = query.get("id");
        RunInfo run =
                reader.find(id).orElseThrow(() -> new NoSuchElementException("There is no run with the id " + id));
        RunInfo.Contents contents;
        String damage = "";
        try {
            contents = reader.inspect(id);
        } catch (SnapshotException e) {
            contents = new RunInfo.Contents(null, null, List.of());
            damage = String.valueOf(e.getMessage());
        }
        List<RunEvent> history = new ArrayList<>(reader.history(id));
        Collections.reverse(history);
        List<SignalInfo> signals = reader.signals(id);
        RunPage children =
                reader.list(RunQuery.all().childrenOf(id).oldestFirst().limit(CHILDREN));
        List<RunInfo.Frame> stack = contents.stack();
        int most = query.has("whole") ? Integer.MAX_VALUE : SHORT_LIST;
        boolean cut = history.size() > most || signals.size() > most || stack.size() > most;
        String parent = Objects.requireNonNullElse(run.parent(), "");
        return new RunView(
                RunRow.of(run),
                Parameters.NONE.with("id", id).query(),
                Parameters.NONE.with("workflow", run.workflow()).link(""),
                parent,
                Parameters.linkToRun(parent),
                Explanations.of(reader, run, history),
                Objects.requireNonNullElse(run.error(), ""),
                Buttons.of(run.status()),
                data(reader, id, contents),
                damage,
                stack.stream().limit(most).map(RunView::frame).toList(),
                signals.stream().limit(most).map(RunView::signal).toList(),
                !stack.isEmpty() && stack.get(0).callee().equals("Run.awaitSignal")
                        ? stack.get(0).label()
                        : "",
                children.runs().stream().map(RunRow::of).toList(),
                children.next() == null
                        ? ""
                        : Parameters.NONE.with("parent", id).link(""),
                history.stream().limit(most).map(RunView::event).toList(),
                cut ? query.with("whole", "yes").link("run") : "");
    }

    private static List<Value> data(RunReader reader, String id, RunInfo.Contents contents) {
        List<Value> data = new ArrayList<>();
        if (contents.input() != null) {
            data.add(new Value("Input", contents.input()));
        }
        if (contents.result() != null) {
            data.add(new Value("Result", contents.result()));
        }
        reader.published(id).forEach((key, text) -> data.add(new Value("Published: " + key, text)));
        return data;
    }

    private static Frame frame(RunInfo.Frame frame) {
        String call = frame.callee() + (frame.line() < 0 ? "" : ", line " + frame.line());
        return new Frame(frame.method(), frame.label(), call, frame.variables());
    }

    private static Signal signal(SignalInfo signal) {
        return new Signal(
                signal.name(),
                Words.time(signal.sent()),
                signal.payload(),
                Objects.requireNonNullElse(signal.setAsideBy(), ""));
    }

    private static Event event(RunEvent event) {
        List<String> measures = new ArrayList<>();
        if (event.attempt() > 1 || event.kind() == RunEvent.Kind.STEP_FAILED) {
            measures.add("attempt " + event.attempt());
        }
        if (!event.duration().isZero()) {
            measures.add(Words.duration(event.duration()));
        }
        return new Event(
                Words.time(event.time()),
                Words.key(event.kind()),
                Words.label(event.kind()),
                event.place(),
                String.join(", ", measures),
                event.detail());
    }
}
