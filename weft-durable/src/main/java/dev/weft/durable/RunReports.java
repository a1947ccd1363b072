package dev.weft.durable;

import dev.weft.durable.engine.RunCodec;
import dev.weft.durable.format.Document;
import dev.weft.durable.format.Printer;
import dev.weft.durable.format.Ref;
import dev.weft.durable.forms.PortForm;
import dev.weft.durable.store.Listing;
import dev.weft.durable.store.Listing.Position;
import dev.weft.durable.store.Rows.Backlog;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import dev.weft.durable.store.Signals;
import dev.weft.durable.store.Store;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reports on runs. A worker finds that it cannot load a run only when that comes due, which may be weeks after the deploy;
 * so a report tries each one now.
 */
final class RunReports {
    private static final int PAGE = 200;
    private static final Set<Status> UNFINISHED =
            EnumSet.of(Status.READY, Status.RUNNING, Status.WAITING, Status.STUCK);

    private interface Report {
        /** Null to leave the run out. */
        @Nullable
        RunInfo on(Summary run, @Nullable Backlog backlog) throws SQLException;
    }

    private final Store store;
    private final Runs runs;
    private final Signals signals;
    private final RunCodec codec;
    private final Predicate<String> triesWorkflow;

    RunReports(Store store, RunCodec codec, Predicate<String> triesWorkflow) {
        this.store = store;
        this.runs = store.runs;
        this.signals = store.signals;
        this.codec = codec;
        this.triesWorkflow = triesWorkflow;
    }

    List<RunInfo> list(Set<RunInfo.Status> wanted, String after, int limit) throws SQLException {
        Set<Status> stored = EnumSet.noneOf(Status.class);
        for (RunInfo.Status status : wanted) {
            boolean derived = status == RunInfo.Status.STUCK || status == RunInfo.Status.OVERDUE;
            stored.addAll(derived ? UNFINISHED : Set.of(Status.valueOf(status.name())));
        }
        return scan(stored, after, limit, (run, backlog) -> {
            RunInfo info = describe(run, backlog);
            return wanted.contains(info.status()) ? info : null;
        });
    }

    /** The unfinished runs that this program could not load, or whose signals it could not load, whatever other workers have made of them. */
    List<RunInfo> unloadable() throws SQLException {
        return scan(UNFINISHED, "", Integer.MAX_VALUE, (run, backlog) -> {
            String problem = problem(run);
            if (problem == null && backlog != null) {
                problem = firstInInbox(run.id(), codec::problemWith);
            }
            return problem == null ? null : info(run, RunInfo.Status.STUCK, problem);
        });
    }

    List<RunInfo> unchecked() throws SQLException {
        return scan(
                UNFINISHED,
                "",
                Integer.MAX_VALUE,
                (run, backlog) ->
                        store.states.of(run).filter(codec::isUnchecked).isPresent() ? describe(run, backlog) : null);
    }

    private List<RunInfo> scan(Set<Status> stored, String after, int limit, Report report) throws SQLException {
        List<RunInfo> found = new ArrayList<>();
        for (String last = after; found.size() < limit && !stored.isEmpty(); ) {
            List<Summary> page = runs.page(stored, last, PAGE);
            Map<String, Backlog> backlogs = backlogs(page);
            for (int i = 0; i < page.size() && found.size() < limit; i++) {
                RunInfo info = report.on(page.get(i), backlogs.get(page.get(i).id()));
                if (info != null) {
                    found.add(info);
                }
            }
            if (page.size() < PAGE) {
                break;
            }
            last = page.get(PAGE - 1).id();
        }
        return found;
    }

    private Map<String, Backlog> backlogs(List<Summary> page) throws SQLException {
        return signals.backlogs(
                page.stream().filter(run -> run.signals() > 0).map(Summary::id).toList());
    }

    Optional<RunInfo> find(String id) throws SQLException {
        Optional<Summary> found = runs.find(id);
        Backlog backlog = backlogs(found.stream().toList()).get(id);
        return found.isEmpty() ? Optional.empty() : Optional.of(describe(found.get(), backlog));
    }

    RunPage page(RunQuery query) throws SQLException {
        List<Position> found = store.listing.find(query.filter(), query.pageSize() + 1);
        List<Position> shown = found.subList(0, Math.min(found.size(), query.pageSize()));
        List<Summary> rows = runs.findAll(shown.stream().map(Position::id).toList(), false);
        Map<String, Backlog> backlogs = backlogs(rows);
        Map<String, RunInfo> byId = new HashMap<>();
        rows.forEach(run -> byId.put(run.id(), asStored(run, backlogs.get(run.id()))));
        return new RunPage(
                shown.stream()
                        .map(run -> byId.get(run.id()))
                        .filter(Objects::nonNull)
                        .toList(),
                found.size() > shown.size() ? RunQuery.cursor(shown.get(shown.size() - 1)) : null);
    }

    Map<String, Map<RunInfo.Status, Long>> counts() throws SQLException {
        Map<String, List<Map<RunInfo.Status, Long>>> parts = new HashMap<>();
        for (Listing.Count count : store.listing.counts()) {
            parts.computeIfAbsent(count.workflow(), workflow -> new ArrayList<>())
                    .add(Map.of(
                            RunInfo.Status.valueOf(count.status().name()),
                            count.all() - count.overdue(),
                            RunInfo.Status.OVERDUE,
                            count.overdue()));
        }
        Map<String, Map<RunInfo.Status, Long>> counts = new TreeMap<>();
        parts.forEach((workflow, each) -> counts.put(workflow, total(each)));
        return Collections.unmodifiableMap(counts);
    }

    static Map<RunInfo.Status, Long> total(Collection<Map<RunInfo.Status, Long>> counts) {
        Map<RunInfo.Status, Long> total = new EnumMap<>(RunInfo.Status.class);
        for (RunInfo.Status status : RunInfo.Status.values()) {
            total.put(
                    status,
                    counts.stream()
                            .mapToLong(each -> each.getOrDefault(status, 0L))
                            .sum());
        }
        return Collections.unmodifiableMap(total);
    }

    List<ScheduleInfo> schedules() throws SQLException {
        return store.schedules.all().stream()
                .map(schedule -> new ScheduleInfo(
                        schedule.name(),
                        schedule.cron(),
                        ZoneId.of(schedule.zone()),
                        schedule.workflow(),
                        new ScheduleInfo.Options(Duration.ofMillis(schedule.catchUp()), schedule.skipsOverlap()),
                        Instant.ofEpochMilli(schedule.nextTick()),
                        schedule.lastRun()))
                .toList();
    }

    Map<String, Limits> limits() throws SQLException {
        Map<String, Limits> limits = new TreeMap<>();
        store.quotas
                .all()
                .forEach((workflow, quota) -> limits.put(
                        workflow,
                        new Limits(quota.concurrency(), quota.starts(), Duration.ofMillis(quota.periodMillis()))));
        return Collections.unmodifiableMap(limits);
    }

    private RunInfo describe(Summary run, @Nullable Backlog backlog) throws SQLException {
        boolean idle = run.status() == Status.READY || run.status() == Status.WAITING;
        String problem = idle && triesWorkflow.test(run.workflow()) ? problem(run) : null;
        return problem == null ? asStored(run, backlog) : info(run, RunInfo.Status.STUCK, problem);
    }

    private static RunInfo asStored(Summary run, @Nullable Backlog backlog) {
        boolean overdue = run.due() != null && run.now() - run.due() > Listing.OVERDUE_MILLIS;
        return info(
                run,
                overdue
                        ? RunInfo.Status.OVERDUE
                        : RunInfo.Status.valueOf(run.status().name()),
                run.error() == null && backlog != null ? note(run, backlog) : run.error());
    }

    private static @Nullable String note(Summary run, Backlog backlog) {
        if (!UNFINISHED.contains(run.status())) {
            return "Signals that it did not take: " + backlog.signals();
        }
        return backlog.setAside() == 0 ? null : "Signals of the wrong type that it set aside: " + backlog.setAside();
    }

    private @Nullable String problem(Summary run) throws SQLException {
        Optional<byte[]> state = store.states.of(run);
        return state.isEmpty() ? null : codec.problemWith(run.id(), state.get());
    }

    /** The signals that a run has not taken. {@code printer} shows a payload. */
    List<SignalInfo> signals(String id, Function<byte[], String> printer) throws SQLException {
        List<SignalInfo> all = new ArrayList<>();
        firstInInbox(id, signal -> {
            all.add(new SignalInfo(
                    signal.name(),
                    Instant.ofEpochMilli(signal.sent()),
                    printer.apply(signal.payload()),
                    signal.refusedAs()));
            return null;
        });
        return all;
    }

    /** Shows a run's signals to a visitor, oldest first, until it returns something. */
    private @Nullable String firstInInbox(String id, Function<Signal, @Nullable String> visitor) throws SQLException {
        for (long after = -1; ; ) {
            List<Signal> page = signals.inbox(id, after, PAGE);
            for (Signal signal : page) {
                String found = visitor.apply(signal);
                if (found != null) {
                    return found;
                }
                after = signal.sequence();
            }
            if (page.size() < PAGE) {
                return null;
            }
        }
    }

    static RunInfo.Contents contents(Document state, @Nullable String input) {
        Printer printer = new Printer(state);
        Map<String, String> simpleTypes = new HashMap<>(); // Frames at one site share their names.
        List<RunInfo.Frame> stack = new ArrayList<>();
        for (Document.Frame frame : state.frames()) {
            List<RunInfo.Variable> variables = frame.locals().stream()
                    .filter(local -> !isTheRun(state, local.value()))
                    .map(local -> new RunInfo.Variable(
                            local.name(),
                            simpleTypes.computeIfAbsent(local.type(), Printer::simple),
                            printer.show(local.value())))
                    .toList();
            stack.add(new RunInfo.Frame(frame.method(), frame.label(), frame.callee(), frame.line(), variables));
        }
        return new RunInfo.Contents(
                input, state.kind().equals(RunCodec.RESULT) ? printer.show(state.value()) : null, stack);
    }

    private static boolean isTheRun(Document state, @Nullable Object value) {
        return value instanceof Ref ref && state.objects().type(ref.index()).equals(PortForm.TYPE);
    }

    private static RunInfo info(Summary run, RunInfo.Status status, @Nullable String error) {
        return new RunInfo(
                run.id(),
                run.workflow(),
                status,
                run.place(),
                run.attempts(),
                run.deadline() == null || !UNFINISHED.contains(run.status())
                        ? null
                        : Instant.ofEpochMilli(run.deadline()),
                error,
                Instant.ofEpochMilli(run.created()),
                Instant.ofEpochMilli(run.updated()),
                run.parent());
    }
}
