package dev.weft.console.pages;

import dev.weft.Blocking;
import dev.weft.console.pages.Counts.Count;
import dev.weft.console.pages.Words.Time;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.RunPage;
import dev.weft.durable.RunQuery;
import dev.weft.durable.RunReader;
import dev.weft.durable.cli.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The list of runs, under its counts and filters. A link is empty if it would lead nowhere. */
@Blocking
record RunsView(
        List<Tile> tiles,
        Time counted,
        String search,
        String statusFilter,
        String parent,
        String parentLink,
        List<Choice> workflows,
        List<Choice> ages,
        boolean filtered,
        List<RunRow> runs,
        String firstPage,
        String nextPage) {
    private static final int PAGE = 50;

    /** An age with a minus keeps the runs that are newer, and one with a plus those that are older. */
    private static final List<Map.Entry<String, String>> AGES = List.of(
            Map.entry("-1h", "In the last hour"),
            Map.entry("-1d", "In the last day"),
            Map.entry("-7d", "In the last week"),
            Map.entry("+1h", "Over an hour ago"),
            Map.entry("+1d", "Over a day ago"),
            Map.entry("+7d", "Over a week ago"));

    /** A count that is also a filter. */
    record Tile(String status, String label, String count, boolean none, String link, boolean chosen) {}

    record Choice(String key, String label, boolean chosen) {}

    static RunsView read(RunReader reader, Counts counts, Parameters filters) {
        // The list goes first, since on SQLite it would have to wait for a count.
        RunPage page = reader.list(query(filters));
        Count count = counts.get();
        Parameters first = filters.without("after");
        String workflow = filters.get("workflow");
        Set<String> workflows = new TreeSet<>(count.byWorkflow().keySet());
        if (!workflow.isEmpty()) {
            workflows.add(workflow);
        }
        return new RunsView(
                tiles(count, first),
                Words.time(count.time()),
                filters.get("search"),
                filters.get("status"),
                filters.get("parent"),
                Parameters.linkToRun(filters.get("parent")),
                workflows.stream()
                        .map(name -> new Choice(name, name, name.equals(workflow)))
                        .toList(),
                AGES.stream()
                        .map(age -> new Choice(
                                age.getKey(), age.getValue(), age.getKey().equals(filters.get("age"))))
                        .toList(),
                Stream.of("search", "status", "parent", "workflow", "age").anyMatch(filters::has),
                page.runs().stream().map(RunRow::of).toList(),
                filters.has("after") ? first.link("") : "",
                page.next() == null ? "" : first.with("after", page.next()).link(""));
    }

    private static List<Tile> tiles(Count count, Parameters filters) {
        List<Tile> tiles = new ArrayList<>();
        long all = 0;
        for (Status status : Status.values()) {
            long runs = count.of(filters.get("workflow"), status);
            tiles.add(tile(Words.key(status), Words.label(status), runs, filters));
            all += runs;
        }
        tiles.add(0, tile("", "All", all, filters));
        return tiles;
    }

    private static Tile tile(String status, String label, long runs, Parameters filters) {
        String link = filters.with("status", status).link("");
        return new Tile(status, label, Words.number(runs), runs == 0, link, status.equals(filters.get("status")));
    }

    private static RunQuery query(Parameters filters) {
        RunQuery query =
                RunQuery.all().limit(PAGE).containing(filters.get("search").strip());
        query = filters.has("status") ? query.status(status(filters.get("status"))) : query;
        query = filters.has("workflow") ? query.workflow(filters.get("workflow")) : query;
        query = filters.has("parent") ? query.childrenOf(filters.get("parent")) : query;
        query = filters.has("after") ? query.after(filters.get("after")) : query;
        String age = filters.get("age");
        if (age.startsWith("-")) {
            return query.newerThan(Durations.parse(age.substring(1)));
        }
        return age.isEmpty() ? query : query.olderThan(Durations.parse(age.replaceFirst("^\\+", "")));
    }

    private static Status status(String key) {
        return Stream.of(Status.values())
                .filter(status -> Words.key(status).equals(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no status \"" + key + "\""));
    }
}
