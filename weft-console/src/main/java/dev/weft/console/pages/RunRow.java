package dev.weft.console.pages;

import dev.weft.console.pages.Words.Time;
import dev.weft.durable.RunInfo;

/** A run as one line of a table. {@code note} is the start of its error. */
record RunRow(
        String id,
        String link,
        String workflow,
        String status,
        String statusLabel,
        String place,
        String note,
        Time created,
        Time updated) {
    private static final int MAX_NOTE = 200;

    static RunRow of(RunInfo run) {
        String error =
                run.error() == null ? "" : run.error().lines().findFirst().orElse("");
        return new RunRow(
                run.id(),
                Parameters.linkToRun(run.id()),
                run.workflow(),
                Words.key(run.status()),
                Words.label(run.status()),
                run.place(),
                error.length() > MAX_NOTE ? error.substring(0, MAX_NOTE) + "…" : error,
                Words.time(run.created()),
                Words.time(run.updated()));
    }
}
