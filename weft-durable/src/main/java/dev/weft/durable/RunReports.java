package dev.weft.durable;

import dev.weft.durable.engine.RunCodec;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reports on runs. A worker finds that it cannot load a run only when that comes due, which may be weeks after the deploy;
 * so a report tries each one now.
 */
final class RunReports {
    private static final int PAGE = 200;
    private static final long OVERDUE_MILLIS = 60_000;
    private static final Set<Status> UNFINISHED =
            EnumSet.of(Status.READY, Status.RUNNING, Status.WAITING, Status.STUCK);

    private interface Report {
        /** Null to leave the run out. */
        @Nullable
        RunInfo on(Summary run) throws SQLException;
    }

    private final Runs runs;
    private final RunCodec codec;
    private final Predicate<String> triesWorkflow;

    RunReports(Runs runs, RunCodec codec, Predicate<String> triesWorkflow) {
        this.runs = runs;
        this.codec = codec;
        this.triesWorkflow = triesWorkflow;
    }

    List<RunInfo> list(Set<RunInfo.Status> wanted, String after, int limit) throws SQLException {
        Set<Status> stored = EnumSet.noneOf(Status.class);
        for (RunInfo.Status status : wanted) {
            boolean derived = status == RunInfo.Status.STUCK || status == RunInfo.Status.OVERDUE;
            stored.addAll(derived ? UNFINISHED : Set.of(Status.valueOf(status.name())));
        }
        return scan(stored, after, limit, run -> {
            RunInfo info = describe(run);
            return wanted.contains(info.status()) ? info : null;
        });
    }

    /** The unfinished runs that this program could not load, or not their signals, whatever other workers have made of them. */
    List<RunInfo> unloadable() throws SQLException {
        return scan(UNFINISHED, "", Integer.MAX_VALUE, run -> {
            String problem = problem(run);
            if (problem == null && run.signals() > 0) {
                problem = problemInInbox(run.id());
            }
            return problem == null ? null : info(run, RunInfo.Status.STUCK, problem);
        });
    }

    private List<RunInfo> scan(Set<Status> stored, String after, int limit, Report report) throws SQLException {
        List<RunInfo> found = new ArrayList<>();
        for (String last = after; found.size() < limit && !stored.isEmpty(); ) {
            List<Summary> page = runs.page(stored, last, PAGE);
            for (int i = 0; i < page.size() && found.size() < limit; i++) {
                RunInfo info = report.on(page.get(i));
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

    RunInfo describe(Summary run) {
        boolean idle = run.status() == Status.READY || run.status() == Status.WAITING;
        String problem = idle && triesWorkflow.test(run.workflow()) ? problem(run) : null;
        if (problem != null) {
            return info(run, RunInfo.Status.STUCK, problem);
        }
        boolean overdue = run.due() != null && run.now() - run.due() > OVERDUE_MILLIS;
        return info(
                run,
                overdue
                        ? RunInfo.Status.OVERDUE
                        : RunInfo.Status.valueOf(run.status().name()),
                run.error());
    }

    private @Nullable String problem(Summary run) {
        return codec.problemWith(run.id(), run.state());
    }

    private @Nullable String problemInInbox(String id) throws SQLException {
        List<Signal> page = runs.inbox(id, -1, PAGE);
        String problem = problem(page);
        while (problem == null && page.size() == PAGE) {
            page = runs.inbox(id, page.get(PAGE - 1).sequence(), PAGE);
            problem = problem(page);
        }
        return problem;
    }

    private @Nullable String problem(List<Signal> signals) {
        return signals.stream()
                .map(codec::problemWith)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static RunInfo info(Summary run, RunInfo.Status status, @Nullable String error) {
        return new RunInfo(
                run.id(),
                run.workflow(),
                status,
                run.place(),
                run.attempts(),
                run.deadline() == null ? null : Instant.ofEpochMilli(run.deadline()),
                error,
                Instant.ofEpochMilli(run.created()),
                Instant.ofEpochMilli(run.updated()));
    }
}
