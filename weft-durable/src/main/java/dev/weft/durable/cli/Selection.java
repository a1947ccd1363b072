package dev.weft.durable.cli;

import dev.weft.Blocking;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunPage;
import dev.weft.durable.RunQuery;
import dev.weft.durable.RunReader;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code list}, and the runs that they select. */
@Blocking
final class Selection {
    private static final int PAGE = 1_000;

    @Option(
            names = "--status",
            split = ",",
            paramLabel = "STATUS",
            description = "Only these: ${COMPLETION-CANDIDATES}.")
    private @Nullable List<RunInfo.Status> statuses;

    @Option(names = "--workflow", paramLabel = "NAME", description = "Only the runs of this workflow.")
    private @Nullable String workflow;

    @Option(names = "--parent", paramLabel = "ID", description = "Only the children of this run.")
    private @Nullable String parent;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only those with this in their id; or, if failed or stuck, in their error.")
    private @Nullable String text;

    @Option(
            names = "--newer-than",
            paramLabel = "AGE",
            description = "Only those created within this time, such as 2h.")
    private @Nullable Duration newerThan;

    @Option(names = "--older-than", paramLabel = "AGE", description = "Only those created at least this long ago.")
    private @Nullable Duration olderThan;

    @Option(names = "--limit", paramLabel = "N", description = "Only the newest N.")
    private @Nullable Long limit;

    /** Hands the runs to a receiver, a page at a time, for as long as it returns true. */
    void forEachPage(RunReader reader, Predicate<List<RunInfo>> receiver) {
        Set<RunInfo.Status> wanted = Set.copyOf(statuses == null ? List.of(RunInfo.Status.values()) : statuses);
        if (workflow == null
                && parent == null
                && text == null
                && newerThan == null
                && olderThan == null
                && limit == null) {
            byId(reader, wanted, receiver);
        } else {
            newestFirst(reader, query().status(wanted), receiver);
        }
    }

    private static void byId(RunReader reader, Set<RunInfo.Status> wanted, Predicate<List<RunInfo>> receiver) {
        List<RunInfo> page = reader.list(wanted, "", PAGE);
        while (receiver.test(page) && page.size() == PAGE) {
            page = reader.list(wanted, page.get(PAGE - 1).id(), PAGE);
        }
    }

    private void newestFirst(RunReader reader, RunQuery first, Predicate<List<RunInfo>> receiver) {
        long left = limit == null ? Long.MAX_VALUE : limit;
        if (left < 1) {
            throw new IllegalArgumentException("--limit must be at least 1, but is " + left);
        }
        for (RunQuery query = first; left > 0; ) {
            RunPage page = reader.list(query.limit((int) Math.min(left, PAGE)));
            if (!receiver.test(page.runs()) || page.next() == null) {
                return;
            }
            left -= page.runs().size();
            query = query.after(page.next());
        }
    }

    private RunQuery query() {
        RunQuery query = RunQuery.all();
        query = workflow == null ? query : query.workflow(workflow);
        query = parent == null ? query : query.childrenOf(parent);
        query = text == null ? query : query.containing(text);
        query = newerThan == null ? query : query.newerThan(newerThan);
        return olderThan == null ? query : query.olderThan(olderThan);
    }
}
