package dev.weft.durable.cli;

import dev.weft.Blocking;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunReader;
import dev.weft.durable.SignalInfo;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports for people, and for tools that read columns with tabs between. */
@Blocking
final class TextReports implements Reports {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final PrintWriter out;

    TextReports(PrintWriter out) {
        this.out = out;
    }

    /** Ids and messages are other people's text, and are headed for a terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }

    @Override
    public void list(RunReader reader, Selection selection) {
        row("ID", "WORKFLOW", "STATUS", "PLACE", "UNTIL", "ERROR");
        selection.forEachPage(reader, page -> {
            for (RunInfo run : page) {
                String until = run.deadline() == null ? "" : run.deadline().toString();
                String error = run.error() == null
                        ? ""
                        : run.error().lines().findFirst().orElse("");
                row(run.id(), run.workflow(), run.status().name(), run.place(), until, error);
            }
            return !out.checkError();
        });
    }

    @Override
    public void show(RunReader reader, RunInfo run) {
        boolean timed = run.status() == RunInfo.Status.WAITING && run.deadline() != null;
        row(run.id() + " (" + run.workflow() + ") is " + run.status() + (timed ? " until " + run.deadline() : ""));
        if (run.parent() != null) {
            row("Parent: " + run.parent());
        }
        if (run.error() != null) {
            run.error().lines().forEach(line -> row(line.replace("\t", "    ")));
        }
        out.println(reader.describe(run.id()));
        reader.published(run.id()).forEach((key, value) -> row("Published: " + key + " = " + value));
        for (SignalInfo signal : reader.signals(run.id())) {
            row("Not taken: \"" + signal.name() + "\", sent " + signal.sent()
                    + (signal.setAsideBy() == null ? "" : ", set aside by a wait for " + signal.setAsideBy()));
            row("  " + signal.payload());
        }
    }

    @Override
    public void history(List<RunEvent> events) {
        row("TIME", "EVENT", "PLACE", "ATTEMPT", "MILLIS", "DETAIL");
        for (RunEvent event : events) {
            row(
                    event.time().toString(),
                    event.kind().name(),
                    event.place(),
                    event.attempt() == 0 ? "" : String.valueOf(event.attempt()),
                    event.duration().isZero()
                            ? ""
                            : String.valueOf(event.duration().toMillis()),
                    event.detail());
        }
    }

    @Override
    public void outcome(Actions.Outcome outcome) {
        row(outcome.message());
    }

    @Override
    public void check(List<String> variables, List<RunInfo> unchecked, List<RunInfo> refused) {
        variables.forEach(problem -> out.println(printable("Cannot store " + problem)));
        unchecked.forEach(run -> out.println(
                printable(run.id() + ": unchecked for moved calls and lost locals, since it is stored in format 1")));
        refused.forEach(run ->
                String.valueOf(run.error()).lines().forEach(line -> out.println(printable(run.id() + ": " + line))));
        if (!refused.isEmpty()) {
            out.println("Runs that this build cannot resume: " + refused.size());
        } else if (variables.isEmpty()) {
            out.println("This build can resume every unfinished run.");
        }
    }

    /** It does not flush, as {@code println} would for each of a million lines. */
    private void row(String... columns) {
        out.print(Stream.of(columns)
                .map(TextReports::printable)
                .collect(Collectors.joining("\t", "", System.lineSeparator())));
    }
}
